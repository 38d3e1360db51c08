export * from "@classgate/sandbox";
export { parseFlags } from "./flags.ts";
export {
  buildClassDefinition,
  buildClassGrant,
  buildClassPolicy,
  buildClassQuota,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  createUniqueName,
  tenantLabel,
} from "./objects.ts";
export { getCacheEntry, waitForCacheSync } from "./policy-cache.ts";
export { buildPodReview, ReviewClient } from "./reviews.ts";
export { pipeline, runtimes, startTestSandbox } from "./test-sandbox.ts";
