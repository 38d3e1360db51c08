import {
  classDefinitions,
  formatTenantDeletionDenial,
  getDefinitionDeletionDenial,
  getNamespaceScope,
  isClassResource,
  listOwnedNamespaces,
  type NamespaceEntry,
  type PolicyStore,
  resolveNamespace,
  tenants,
} from "@classgate/policy";
import { getResolutionFingerprint } from "@classgate/scanner";
import type { Installation } from "../installation.ts";
import { applyObjects, type PolicyObject } from "../manifests/policy-objects.ts";
import { formatLocation, type InputProblem, throwProblems } from "../manifests/problem.ts";
import { isRuleObject, validateRuleObject } from "../manifests/rule-objects.ts";
import { printWarning } from "../terminal/print.ts";
import type { PolicyAtTime, PolicyComparison } from "./compare.ts";
import { applyDeletions, type Deletion } from "./deletions.ts";

export interface Proposal {
  objects: readonly PolicyObject[];
  deletions: readonly Deletion[];
  /** The evaluation time in epoch milliseconds. Defaults to the current time. */
  at: number | undefined;
}

/** Returns a copy of `live` with `deletions` and then `objects` applied. Throws if the webhook would reject an object. */
export function applyProposal(
  live: PolicyStore,
  { objects, deletions }: Proposal,
  { besideCapsule }: Installation,
): PolicyStore {
  const proposed = live.copy();
  const problems: InputProblem[] = [];
  applyDeletions(proposed, live, deletions);
  applyObjects(proposed, objects, (problem) => problems.push(problem));
  for (const fileObject of objects) {
    if (!isRuleObject(fileObject)) continue;
    const { errors, unenforced, warnings } = validateRuleObject(fileObject, proposed, besideCapsule);
    problems.push(...errors);
    const notes = [...unenforced, ...warnings.map((message) => ({ ...fileObject.getLocation([]), message }))];
    for (const note of notes) printWarning(`${formatLocation(note)}: ${note.message}`);
  }
  for (const { name } of deletions.filter(({ api }) => api === tenants)) {
    const owned = listOwnedNamespaces(live, name);
    if (owned.length > 0) printWarning(formatTenantDeletionDenial(name, owned));
  }
  for (const { name } of deletions.filter(({ api }) => api === classDefinitions)) {
    const denial = getDefinitionDeletionDenial(proposed, name);
    if (denial) printWarning(denial);
  }
  throwProblems(problems);
  return proposed;
}

/**
 * Returns the namespaces to scan: those whose rules are in the input, changed or not, those in which a decision can
 * differ, and those whose Tenant is missing, even if no file mentions it. A class can be in use where no rule applies.
 */
export function findAffectedNamespaces(
  { live, proposed }: PolicyComparison,
  { objects, deletions }: Proposal,
): string[] {
  const deletesClass = deletions.some(({ api }) => isClassResource(api.resource));
  const proposedKeys = new Set(objects.map(({ resource, name }) => `${resource}/${name}`));
  const resources = new Set(
    [live, proposed].flatMap(({ policy }) => policy.classKinds.map(({ resource }) => resource)),
  );
  const isAffected = (before: NamespaceEntry): boolean => {
    const after = proposed.policy.getNamespace(before.name) ?? before;
    const {
      status: namespaceStatus,
      tenant,
      policies,
      grants,
    } = getNamespaceScope(proposed.policy, after, proposed.now);
    const sourceKeys = [
      `tenants/${tenant?.name ?? ""}`,
      ...policies.map(({ name }) => `classpolicies/${name}`),
      ...grants.map(({ name }) => `classgrants/${name}`),
    ];
    if (namespaceStatus === "tenantMissing" || sourceKeys.some((sourceKey) => proposedKeys.has(sourceKey))) return true;
    if (namespaceStatus === "governed" && proposedKeys.has(`namespaces/${before.name}`)) return true;
    return [...resources].some(
      (resource) => getRuleFingerprint(live, before, resource) !== getRuleFingerprint(proposed, after, resource),
    );
  };
  return live.policy.listNamespaces().flatMap((each) => (deletesClass || isAffected(each) ? [each.name] : []));
}

/** Returns undefined if no block of the kind `resource` applies in `namespace`. */
function getRuleFingerprint(
  { policy, now }: PolicyAtTime,
  namespace: NamespaceEntry,
  resource: string,
): string | undefined {
  const kind = policy.findClassKind(resource);
  const resolution = kind && resolveNamespace(policy, namespace, kind, now);
  return resolution?.governed ? getResolutionFingerprint(policy, resolution) : undefined;
}
