import { sleep } from "@classgate/async";
import type { Bus } from "@classgate/bus";
import type { KubeClient } from "@classgate/kube";
import { registerSampledGauge, type Service } from "@classgate/service-host";
import { Counter } from "prom-client";
import { BusPolicyCache } from "./bus-policy-cache.ts";
import { createInformerFactory } from "./cluster/informer-factory.ts";
import { FailoverSource } from "./failover/failover.ts";
import { instrumentSource } from "./instrument-source.ts";
import type { failoverSettings, sourceSettings } from "./policy-settings.ts";
import type { PolicySource } from "./policy-source.ts";
import { WatchSource } from "./watch-source.ts";

/** How long the watcher verifies its watches after one request. Requests are more frequent, to reach a new leader. */
export const FRESHNESS_VERIFICATION_MS = 60_000;
const VERIFICATION_REQUEST_INTERVAL_MS = 2000;

/** Returns a source that reads the policy from `bus`, whatever its age. `service` is ready once the source has synced. */
export function startBusPolicySource(service: Service<typeof sourceSettings>, bus: Bus | Promise<Bus>): PolicySource {
  return instrumentSource(service, new BusPolicyCache(service, bus));
}

/** Returns a source that reads the policy from `bus`, and from the API server while the policy on `bus` is stale. */
export function startFailoverPolicySource(
  service: Service<typeof failoverSettings>,
  bus: Bus | Promise<Bus>,
  client: KubeClient,
): PolicySource {
  const { config, log, registry } = service;
  const cache = new BusPolicyCache(service, bus);
  const startInformer = createInformerFactory(service, client);
  const failovers = new Counter({
    name: "classgate_policy_failovers_total",
    help: "Failovers of this replica from NATS to direct watches of the API server.",
    registers: [registry],
  });
  const failover = new FailoverSource({
    bus: cache,
    watch: (signal) => new WatchSource(startInformer, config, signal),
    afterMs: config.failoverAfter * 1000,
    log,
    onFailover: () => failovers.inc(),
  });
  registerSampledGauge(
    registry,
    "classgate_policy_failover",
    "1 while this replica reads the policy from the API server.",
    () => Number(failover.onWatches),
  );
  service.spawn((signal) => failover.run(signal));
  if (config.maxStaleness !== undefined) service.spawn((signal) => requestFreshnessVerification(cache, signal));
  return instrumentSource(service, failover);
}

/** Only a replica with `maxStaleness` needs a dead watch to increase the policy's age, so only it requests this. */
async function requestFreshnessVerification(cache: PolicySource, signal: AbortSignal): Promise<void> {
  for (; !signal.aborted; await sleep(VERIFICATION_REQUEST_INTERVAL_MS, signal)) {
    // If the request cannot be delivered, the policy's age increases anyway.
    void cache.refresh({ proveFresh: true }, VERIFICATION_REQUEST_INTERVAL_MS / 2).catch(() => {});
  }
}
