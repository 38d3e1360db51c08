export { type ChartInput, type RouteSettings, readChartInput } from "./chart-input.ts";
export type { RouteEntry } from "./entries.ts";
export { createTermsAnnotation, findForeignTerms } from "./foreign-terms.ts";
export { createLabelGuard, GUARD_NAMES } from "./label-guard.ts";
export { deniesPreviousDefault } from "./native/conflicts.ts";
export { NATIVE_DEFAULTS_NAME, type NativeDefaults, planNativeDefaults } from "./native/policy.ts";
export { createConditionCache, type Plan, planRoutes, renderEntries, renderFallbackEntries } from "./plan.ts";
export { isPlatformTerm } from "./platform-terms.ts";
export {
  ACTIVE_CONFIGURATION_ANNOTATION,
  decodeReport,
  describesConfigurations,
  encodeReport,
  getGenerationId,
  listRuleGenerationIds,
  REPORT_NAME,
  type Report,
} from "./report.ts";
export {
  ENTRY_SETS,
  type EntrySet,
  listMainWebhooks,
  listShardNames,
  planWrites,
  type ShardWrite,
  type StageState,
} from "./shards.ts";
export {
  AKS_ENFORCER_ANNOTATION,
  CLASSGATE_SELECTOR,
  CONFIGURATION_NAMES,
  type Configuration,
  createDisabledEntries,
  getConfigurationApi,
  isDisabled,
  STAGES,
  type Stage,
} from "./webhook.ts";
