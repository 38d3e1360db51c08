import type { Registry } from "prom-client";
import { registerSampledGauge } from "./metrics.ts";

/** Registers `classgate_leader`, for a service that elects its leader by a Lease or by a journal. */
export function registerLeaderGauge(registry: Registry, isLeader: () => boolean): void {
  registerSampledGauge(registry, "classgate_leader", "1 while this replica is the leader.", () => Number(isLeader()));
}
