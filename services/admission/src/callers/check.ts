// Any node, and any user who may write pods/status, can put an API server's address into a pod's status. A caller
// therefore counts as a pod only if probes also show that the API servers call from other addresses.
import { isIP } from "node:net";
import type { Logger } from "@classgate/service-host";
import type { CallerCheck, CallerState } from "./gate.ts";
import type { PodAddressLookup } from "./pod-addresses.ts";
import type { SourceAddressSampler } from "./sampler.ts";

/**
 * How many probes must all come from other addresses, by the caller's current state. n probes miss one of k equally
 * likely source addresses with probability (1 - 1/k)^n: 6e-7 for n = 64 and k = 5, and 2e-4 for n = 256 and k = 30.
 * A denied caller is checked about once a second while it calls, so a few probes for each check are enough.
 */
const PROBE_COUNTS: Record<CallerState, number> = { new: 64, allowed: 256, denied: 2 };

export interface CallerCheckOptions {
  readonly pods: PodAddressLookup;
  readonly sampler: SourceAddressSampler;
  /** This pod's primary address, which has the same IP family as that of every other pod. */
  readonly podIp: string | undefined;
  readonly log: Logger;
}

export function createCallerCheck({ pods, sampler, podIp, log }: CallerCheckOptions): CallerCheck {
  return async (address, { state, extendTimeout }) => {
    const family = isIP(address);
    const isPrimaryFamily = podIp === undefined || family === isIP(podIp);
    if (isPrimaryFamily && !(await pods.hasPrimaryAddress(address))) return false;

    // Slow probes must not let a pod in. An API server waits only for the first probe that comes from its address.
    extendTimeout();
    const sources = await sampler.sampleAddresses(address, PROBE_COUNTS[state], extendTimeout);
    if (sources.has(address)) {
      if (isPrimaryFamily) log.warn({ address }, "a pod status lists the API server's source address");
      return false;
    }
    // Finding a secondary address takes a list of all pods, which is needed only if an API server uses that family.
    const needsList = !isPrimaryFamily && [...sources].some((source) => isIP(source) === family);
    return !needsList || (await pods.hasAddress(address));
  };
}
