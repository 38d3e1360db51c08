export { FRESHNESS_VERIFICATION_MS, startBusPolicySource, startFailoverPolicySource } from "./bus-source.ts";
export { createInformerFactory } from "./cluster/informer-factory.ts";
export { tenantLimits } from "./cluster/tenant-budgets.ts";
export { onGrantExpiry } from "./grant-expiry.ts";
export { loadPolicy } from "./load-policy.ts";
export { failoverSettings, sourceSettings, watchSettings } from "./policy-settings.ts";
export type { PolicySource } from "./policy-source.ts";
export { waitForLists } from "./wait-for-lists.ts";
export { startWatchPolicySource, type WatchSource } from "./watch-source.ts";
