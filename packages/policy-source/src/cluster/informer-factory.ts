import { RateLimiter } from "@classgate/async";
import type { Lookup } from "@classgate/bus";
import type { KubeClient } from "@classgate/kube";
import { isClassResource, policyResources } from "@classgate/policy";
import type { Service } from "@classgate/service-host";
import { Counter, Gauge } from "prom-client";
import type { watchSettings } from "../policy-settings.ts";
import { PolicyInformer, type PolicyInformerOptions } from "./policy-informer.ts";
import { createUncachedReader } from "./uncached-reads.ts";

export type WatchService = Service<Pick<typeof watchSettings, "tenantLabel" | "liveReadRate">>;

export interface RunningInformer<D> {
  readonly cluster: PolicyInformer<D>;
  /** Resolves once the informer has stopped. */
  readonly ended: Promise<void>;
  /** Refreshes every object that `lookup` names. */
  read(lookup: Lookup): Promise<void>;
}

export type InformerFactory = <D>(
  listener: Pick<PolicyInformerOptions<D>, "onPart" | "onList" | "details" | "onDetails">,
  signal: AbortSignal,
) => RunningInformer<D>;

/** A read that has to queue for longer would finish too late for the review that requested it. */
const MAX_QUEUE_WAIT_MS = 1000;

/** Returns a function that starts an informer. Successive informers share the metrics and the uncached read rate limit. */
export function createInformerFactory({ config, log, registry }: WatchService, client: KubeClient): InformerFactory {
  const limit = new RateLimiter(config.liveReadRate, MAX_QUEUE_WAIT_MS);
  let current: (Pick<PolicyInformer, "outages"> & { reflectors: ReadonlyMap<string, unknown> }) | undefined;
  const listCounter = new Counter({
    name: "classgate_relists_total",
    help: "Full lists that a watch was started from.",
    labelNames: ["resource"],
    registers: [registry],
  });
  const readCounter = new Counter({
    name: "classgate_live_reads_total",
    help: "Uncached reads of the API server, by result: ok, failed, or refused by the rate limit.",
    labelNames: ["result"],
    registers: [registry],
  });
  new Gauge({
    name: "classgate_policy_outage",
    help: "1 while a class kind cannot be listed, and is deny-all.",
    labelNames: ["resource"],
    registers: [registry],
    collect() {
      this.reset();
      for (const resource of current?.reflectors.keys() ?? policyResources.map((row) => row.resource)) {
        if (isClassResource(resource)) this.set({ resource }, current?.outages.has(resource) ? 1 : 0);
      }
    },
  });

  return (listener, signal) => {
    const cluster = new PolicyInformer({
      ...listener,
      client,
      log,
      tenantLabel: config.tenantLabel,
      onList(resource) {
        listCounter.inc({ resource });
        listener.onList?.(resource);
      },
    });
    current = cluster;
    signal.addEventListener("abort", () => {
      current = undefined;
    });
    const read = createUncachedReader({ cluster, limit, signal, count: (result) => readCounter.inc({ result }) });
    return { cluster, read, ended: cluster.run(signal) };
  };
}
