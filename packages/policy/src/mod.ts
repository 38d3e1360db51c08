export { applyManifests, buildPolicyFromManifests, guessPlural, matchesManifest } from "./apply-manifests.ts";
export { formatGroupResource } from "./class-definition/api-resources.ts";
export { type DefinitionReference, parseClassDefinition } from "./class-definition/parse.ts";
export { formatReferencePath } from "./class-definition/path.ts";
export { getClassDefinitionSchema } from "./class-definition/schema.ts";
export { getDefinitionDeletionDenial, listMissingDefinitions } from "./class-definition/usage.ts";
export { getScopeErrors, listDefinitionResources } from "./class-definition/validate.ts";
export { getClassGrantSchema } from "./class-grant/schema.ts";
export { countGrantCandidates, listGrantedNamespaces, matchesGrantScope } from "./class-grant/scope.ts";
export { type ClassList, getInjectedName } from "./class-list.ts";
export { getClassPolicySchema } from "./class-policy/schema.ts";
export {
  COUNT,
  formatResourceQuantity,
  isQuotaResource,
  QUOTA_KEYS,
  type QuotaConsumer,
  type QuotaKey,
  quotaKinds,
} from "./class-quota/kinds.ts";
export { quotaLimits } from "./class-quota/limits.ts";
export {
  describeClassMatcher,
  describeQuotaGroup,
  getQuotaGroup,
  listQuotaLabelKeys,
  matchesClasses,
} from "./class-quota/match.ts";
export type { ClassMatcher, QuotaItem, QuotaSpec } from "./class-quota/parse.ts";
export { getClassQuotaSchema } from "./class-quota/schema.ts";
export { compareByName, compareStrings } from "./compare.ts";
export {
  type DefaultAction,
  FIELD_OWNERSHIPS,
  type FieldOwnership,
  getDefaultAction,
} from "./decide/default-action.ts";
export { GRANT_NOTICE_MS } from "./decide/evaluate.ts";
export { evaluateManifest, isUndecided, type Manifest, type ManifestResult } from "./decide/manifest.ts";
export { appendContact, describeRuleSource } from "./decide/messages.ts";
export { isMirrorPodCreation, MIRROR_POD_ANNOTATION, NODE_USER_PREFIX, NODES_GROUP } from "./decide/mirror-pod.ts";
export { mutate } from "./decide/mutate.ts";
export { createPatch, type FieldEdit, type PatchOperation } from "./decide/patch.ts";
export { mutateAndMark, validateWithUnappliedDefaults } from "./decide/recheck.ts";
export { listReferrers, routedResources } from "./decide/referrers.ts";
export { getUsedClassKinds } from "./decide/resource-layout.ts";
export { type AdmissionResult, type ClassFinding, type ClassRequest, NO_CLASS_FIELDS } from "./decide/result.ts";
export { type ClassUse, listClassUses } from "./decide/uses.ts";
export { validate } from "./decide/validate.ts";
export { formatTenantDeletionDenial, getClassDeletionWarning, listOwnedNamespaces } from "./deletions.ts";
export { computeDigest, computeHexDigest, getCachedDigest, hashText } from "./digest.ts";
export { createFieldError, describeFieldError, type FieldError } from "./fields/error.ts";
export {
  DNS_LABEL,
  MAX_NAME_LENGTH,
  validateDnsSubdomain,
  validateLabelValue,
  validateQualifiedName,
} from "./fields/names.ts";
export { formatFieldPath, splitFieldPath } from "./fields/path.ts";
export { createLazy, optional, validateShape } from "./fields/shape.ts";
export {
  defaultJobKinds,
  type GovernedResource,
  type GroupResource,
  governedResources,
  includesResource,
} from "./governed.ts";
export { getNamespaceGroup } from "./groups.ts";
export { listGuardedLabels } from "./guarded-labels.ts";
export { type JobKind, jobKindSchema } from "./job-kind.ts";
export {
  asList,
  asObject,
  asString,
  asStringMap,
  EACH_ITEM,
  EACH_VALUE,
  getDescendant,
  hasMoreValuesThan,
  isObject,
  type JsonObject,
  type Path,
  visitValuesAt,
} from "./json.ts";
export { formatApiVersion, getApiGroup, pods } from "./kinds/api-resources.ts";
export {
  CUSTOM_CLASSES,
  getDefinitionName,
  isClassResource,
  toCustomResource,
} from "./kinds/custom.ts";
export { DEVICE_RESOURCE_PREFIX, device, RESOURCE_LISTS } from "./kinds/device.ts";
export type { ApiResource, ClassField, ClassKind, ClassResource } from "./kinds/kind.ts";
export { type DefaultExclusion, getBlockPath, getClassApi, getKindForResource, toManagedPath } from "./kinds/kind.ts";
export { priority, SYSTEM_CLASSES } from "./kinds/priority.ts";
export { classKinds, findClassKind } from "./kinds/table.ts";
export {
  DEFAULT_TENANT_LABEL,
  EXEMPT_LABEL,
  NAME_LABEL,
  QUEUE_LABEL,
  READER_LABEL,
  RECHECK_LABEL,
  REPLACED_BY_ANNOTATION,
  WORKLOAD_PRIORITY_LABEL,
} from "./labels.ts";
export { LAST_APPLIED_PATH } from "./last-applied.ts";
export { limits } from "./limits.ts";
export { memoizeByRevision, PolicyStore, type PolicyStoreOptions } from "./policy-store.ts";
export {
  ONE_UNIT,
  parseQuantity,
  type Quantity,
  quantityToNumber,
  roundUpQuantity,
  validateQuantity,
} from "./quantity.ts";
export { getApplicableBlocks, replacesFallbacks } from "./resolve/blocks.ts";
export { describeResolution, getListedNames } from "./resolve/describe.ts";
export {
  CLASSES_QUERY_LABEL,
  CLASSES_RESPONSE_PREFIX,
  describeNamespace,
  getUngovernedReason,
  type KindDescription,
  type NamespaceDescription,
  type RuleSource,
} from "./resolve/describe-namespace.ts";
export { evaluateClassName } from "./resolve/evaluate-name.ts";
export type { Block, Resolution } from "./resolve/resolution.ts";
export { deniesTemplates } from "./resolve/resolution.ts";
export {
  getNamespaceScope,
  getNamespaceStatus,
  getNextGrantExpiry,
  resolveNamespace,
  resolveTenant,
} from "./resolve/resolve.ts";
export { canSelect, comparePolicies } from "./resolve/scope.ts";
export {
  type ClassAdmission,
  getAdmittedNames,
  getTenantDefault,
  resolveTenantNamespaces,
  type TenantResolution,
} from "./resolve/tenant-resolution.ts";
export type { ClassEntry } from "./resources/class.ts";
export { type ClassDefinitionEntry, classDefinitions } from "./resources/class-definition.ts";
export { type ClassGrantEntry, classGrants, isValidGrant } from "./resources/class-grant.ts";
export { type ClassPolicyEntry, classPolicies } from "./resources/class-policy.ts";
export { type ClassQuotaEntry, classQuotas, failsClosed } from "./resources/class-quota.ts";
export { type NamespaceEntry, namespaces, toDenyAllNamespace } from "./resources/namespace.ts";
export {
  type Entry,
  type EntryOf,
  getCustomClassResource,
  getRelevantPart,
  isEntry,
  isResource,
  listPolicyResources,
  OUTAGES,
  type OutageEntry,
  policyResources,
  type Resource,
  toEntry,
  type WatchedResource,
} from "./resources/table.ts";
export { type TenantEntry, tenants } from "./resources/tenant.ts";
export type { CompiledRule } from "./rules/compiled-rule.ts";
export { type Enforcement, findStoredRule, listDefaultNames, listRuleNames, type Rule } from "./rules/rule.ts";
export type { MissingReference, ValidationResult } from "./rules/validation.ts";
export {
  createLabelSelectorShape,
  type LabelRequirement,
  type LabelSelector,
  type Labels,
  matchesLabelSelector,
  validateLabelSelector,
} from "./selector.ts";
export {
  createTermPicker,
  type HasSelectorTerms,
  requiresLabel,
  SelectorIndex,
  type SelectorTerms,
  toTerms,
} from "./selector-index.ts";
export { getUnenforcedFieldErrors } from "./tenant/capsule.ts";
export { findCapsuleRules } from "./tenant/capsule-rules.ts";
export type { Owner } from "./tenant/owners.ts";
export { CLASSES_ANNOTATION, RULE_ANNOTATIONS } from "./tenant/rules.ts";
export { getTenantSpecSchema } from "./tenant/schema.ts";
export { escapeUnprintable, formatTime, formatTruncatedList, quote } from "./text.ts";
export { type RuleResource, ruleResources, validatePolicyObject } from "./validate-policy-object.ts";
