const KIB = 1024;
const MIB = 1024 * KIB;

/** Size limits of the generated objects. A request whose rule exceeds one calls the webhook instead of skipping it. */
export const routeLimits = {
  /** The API server compiles no expression of more than 100,000 characters. */
  expressionLength: 96 * KIB,
  /** One block as JSON. Under a larger block, only granted classes skip the webhook. */
  blockBytes: 32 * KIB,
  /** All match conditions, both stages together. */
  totalConditionBytes: 16 * MIB,
  /** The names of the Tenants that have routes: 2,000 of 45 characters. */
  tenantBytes: 94 * KIB,
  /** The Tenant names that `tenantSelector` and `fallback` expand to, in all policies together. */
  expandedTenantBytes: MIB,
  /** The values of one selector term that results from merging rules. */
  mergedTermBytes: 32 * KIB,
  /** The granted namespaces, classes and service accounts in one rule's conditions, and in all conditions. */
  grantBytes: 64 * KIB,
  totalGrantBytes: 2 * MIB,
  /** Selector evaluations in one pass over the namespaces. */
  selectorMatches: 1_000_000,
  /** Pairs of a rule and a default that the native policy's table may hold for one kind of class. */
  defaultPairs: 500_000,
  /** The native policy's expressions. By default, etcd stores no object over 1.5 MiB. */
  nativePolicyBytes: MIB,
  /** Shards are filled in steps of this size, which keeps each write small. */
  shardStepBytes: { routes: 32 * KIB, copies: 96 * KIB },
  /** A configuration can hold twice this during a change. */
  maxConfigurationBytes: 640 * KIB,
  /** Additional webhook configurations for each stage. The chart's ClusterRole lists their names. */
  shardCount: 128,
} as const;
