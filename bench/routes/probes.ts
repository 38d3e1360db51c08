import type { ApiClient } from "../../e2e/harness/mod.ts";
import { createRange } from "../../e2e/harness/range.ts";
import type { PodRequest } from "../cluster.ts";
import type { Probe } from "./scenarios.ts";

/** The API server lists the LimitRanges of a namespace that had no pod for 30 s, so every subject uses equally few. */
const NAMESPACE_COUNT = 20;
/** A prime, so that consecutive samples are spread over the list. */
const STRIDE = 7919;

export const pickSample = <T>(items: readonly T[], index: number): T => items[(index * STRIDE) % items.length];

/** Returns a function that returns the next pod for `api`, cycling through a sample of `probes`. */
export function cycleProbes(api: ApiClient, probes: readonly Probe[], namesClass: boolean): () => PodRequest {
  const sample = createRange(NAMESPACE_COUNT, (index) => pickSample(probes, index));
  let podCount = 0;
  return () => {
    const probe = sample[podCount++ % sample.length];
    return { ...probe, api, requestedClass: namesClass ? probe.requestedClass : undefined };
  };
}
