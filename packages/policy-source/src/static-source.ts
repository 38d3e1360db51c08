import type { PolicyStore } from "@classgate/policy";
import type { PolicySource } from "./policy-source.ts";

/** Returns a source whose `policy` never changes, and so is never stale. */
export function createStaticSource(policy: PolicyStore): PolicySource {
  return { policy, ready: true, ageMs: 0, onChange: () => () => {}, refresh: async () => {} };
}
