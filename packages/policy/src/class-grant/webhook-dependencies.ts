// A permanent grant lets a pod start while Classgate is down, unless something else about the pod needs the webhook.
// For the pods of a network add-on, that would deadlock a cold start of the cluster.
import { getUsedClassKinds } from "../decide/resource-layout.ts";
import { pods } from "../kinds/api-resources.ts";
import type { ClassKind } from "../kinds/kind.ts";
import { priority } from "../kinds/priority.ts";
import { memoizeByRevision, type PolicyStore } from "../policy-store.ts";
import { createDefaultResolver, type DefaultResolver, getStoredResolver } from "../resolve/default-resolver.ts";
import type { Block } from "../resolve/resolution.ts";
import { type ClassGrantEntry, isValidGrant } from "../resources/class-grant.ts";
import type { ClassPolicyEntry } from "../resources/class-policy.ts";
import type { ValidationWarning } from "../rules/validation.ts";
import { matchesLabelSelector } from "../selector.ts";
import { quote } from "../text.ts";
import { listGrantedNamespaces } from "./scope.ts";

/** An add-on has few namespaces, so more of those that one selector matches need not be examined. */
const MAX_SELECTED_NAMESPACES = 20;

const listOtherPodKinds = memoizeByRevision(({ classKinds }) =>
  getUsedClassKinds(pods, [], classKinds).filter((kind) => kind !== priority && kind.defaultedOn.length > 0),
);

/** Pods in `namespace` that use `grant`, and need the default of `origin` for `kind`. */
interface Dependency {
  grant: string;
  namespace: string;
  kind: ClassKind;
  origin: Block["origin"];
}

/** By the name of the ClassPolicy that sets the default. */
const getStoredDependencies = memoizeByRevision(
  (policy) => {
    const dependencies = findDependencies(policy, policy.list("classgrants"), getStoredResolver(policy));
    return Map.groupBy(dependencies.filter(isFromPolicy), ({ origin }) => origin.name);
  },
  { includeNamespaces: true },
);

/** Returns a warning for each default that the pods of a permanent `grant` of a PriorityClass would need. */
export function getGrantDependencyWarnings(policy: PolicyStore, grant: ClassGrantEntry): ValidationWarning[] {
  return findDependencies(policy, [grant], (namespace, kind) => getStoredResolver(policy)(namespace, kind)).map(
    toWarning,
  );
}

/** Returns a warning for each default of `entry` that granted pods need. `isStored`: `policy` has an equal entry. */
export function getPolicyDependencyWarnings(
  policy: PolicyStore,
  entry: ClassPolicyEntry,
  isStored: boolean,
): ValidationWarning[] {
  const rules = listOtherPodKinds(policy).map(({ resource }) => entry.rules[resource]);
  if (!rules.some((rule) => rule?.default ?? rule?.defaults)) return [];
  if (isStored) return (getStoredDependencies(policy).get(entry.name) ?? []).map(toWarning);

  const resolveDefault = createDefaultResolver(policy, entry);
  return findDependencies(policy, policy.list("classgrants"), (namespace, kind) =>
    matchesLabelSelector(entry.namespaceSelector ?? {}, namespace.labels) ? resolveDefault(namespace, kind) : undefined,
  )
    .filter((dependency) => isFromPolicy(dependency) && dependency.origin.name === entry.name)
    .map(toWarning);
}

function findDependencies(
  policy: PolicyStore,
  grants: readonly ClassGrantEntry[],
  resolveDefault: DefaultResolver,
): Dependency[] {
  const dependencies: Dependency[] = [];
  for (const grant of grants) {
    if (!isValidGrant(grant) || grant.expires !== undefined || !(priority.resource in grant.classes)) continue;
    const selected = grant.namespaceSelector && listGrantedNamespaces(policy, grant).slice(0, MAX_SELECTED_NAMESPACES);
    for (const name of selected?.map((namespace) => namespace.name) ?? grant.namespaces ?? []) {
      const namespace = policy.getNamespace(name);
      for (const kind of listOtherPodKinds(policy)) {
        const origin = namespace && resolveDefault(namespace, kind)?.block.origin;
        if (origin) dependencies.push({ grant: grant.name, namespace: name, kind, origin });
      }
    }
  }
  return dependencies;
}

function isFromPolicy({ origin }: Dependency): boolean {
  return origin.kind === "ClassPolicy";
}

function toWarning({ grant, namespace, kind, origin }: Dependency): ValidationWarning {
  const grantedPods = `Pods in namespace ${quote(namespace)} that hold ClassGrant ${quote(grant)}`;
  const cause = `they get the default ${kind.kind} of ${origin.kind} ${quote(origin.name)}`;
  const advice = "If they must start while Classgate is down, add the namespace to global.excludedNamespaces";
  return { text: `${grantedPods} still wait for Classgate, since ${cause}. ${advice}` };
}
