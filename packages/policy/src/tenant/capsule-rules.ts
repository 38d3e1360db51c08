// Capsule 0.16 and later also enforce class rules under a Tenant's `spec.rules`. Classgate does not evaluate those.
// It records where they apply, so that no report calls a class allowed that Capsule may deny or replace.
import { asList, asObject, isObject, type JsonObject } from "../json.ts";
import type { ClassResource } from "../kinds/kind.ts";
import { classKinds } from "../kinds/table.ts";
import type { PolicyStore } from "../policy-store.ts";
import type { NamespaceEntry } from "../resources/namespace.ts";
import { omitNullish } from "../resources/resource.ts";
import { type LabelSelector, matchesLabelSelector, parseValidTerms } from "../selector.ts";

/** One item of `spec.rules` that can deny or set a class. */
export interface CapsuleRule {
  /** Such as `spec.rules[0]`. */
  field: string;
  resources: readonly ClassResource[];
  namespaceSelector: LabelSelector;
}

/** By the key under `classes`. Any other key may be a later Capsule's name for any kind. */
const RESOURCES_BY_KEY = new Map<string, readonly ClassResource[]>([
  ["priority", ["priorityclasses"]],
  ["runtime", ["runtimeclasses"]],
  ["storage", ["storageclasses"]],
  ["attributes", ["volumeattributesclasses"]],
  ["ingress", ["ingressclasses"]],
  ["gateway", ["gatewayclasses"]],
  ["device", ["deviceclasses"]],
  // Classgate does not govern VolumeSnapshotClasses.
  ["snapshot", []],
]);

/** Returns the sections of an `enforce` or `mutate` body that have `classes`, such as `workloads`, by name. */
function getClassSections(body: unknown): [string, { classes: JsonObject }][] {
  return Object.entries(asObject(body)).flatMap(([name, section]) => {
    const { classes } = asObject(section);
    return isObject(classes) && Object.keys(classes).length > 0 ? [[name, { classes }]] : [];
  });
}

function trimBody(body: unknown): JsonObject[] {
  const sections = getClassSections(body);
  return sections.length > 0 ? [omitNullish({ action: asObject(body).action, ...Object.fromEntries(sections) })] : [];
}

/**
 * Returns `rules` with only their selectors, actions and classes, or undefined if none names a class. A rule about
 * something else becomes `{}`, so that the others keep their indexes.
 */
export function trimCapsuleRules(rules: unknown): JsonObject[] | undefined {
  const trimmed = asList(rules).map((rule): JsonObject => {
    const { namespaceSelector, enforce: enforceBody, mutate: mutateBodies } = asObject(rule);
    const [enforce] = trimBody(enforceBody);
    const mutate = asList(mutateBodies).flatMap(trimBody);
    if (enforce === undefined && mutate.length === 0) return {};
    return omitNullish({ namespaceSelector, enforce, mutate: mutate.length > 0 ? mutate : undefined });
  });
  return trimmed.some((rule) => Object.keys(rule).length > 0) ? trimmed : undefined;
}

export function parseCapsuleRules(rules: unknown): CapsuleRule[] {
  const allResources = classKinds.map(({ resource }) => resource);
  return asList(rules).flatMap((rule, index) => {
    const { namespaceSelector, enforce, mutate } = asObject(rule);
    const resources = [...(asObject(enforce).action === "audit" ? [] : [enforce]), ...asList(mutate)]
      .flatMap(getClassSections)
      .flatMap(([, { classes }]) => Object.entries(classes))
      .filter(([, value]) => value !== null && value !== "" && !(Array.isArray(value) && value.length === 0))
      .flatMap(([key]) => RESOURCES_BY_KEY.get(key) ?? allResources);
    if (resources.length === 0) return [];
    const field = `spec.rules[${index}]`;
    return [{ field, resources: [...new Set(resources)], namespaceSelector: parseValidTerms(namespaceSelector) }];
  });
}

/** Returns the class rules under `spec.rules` of the Tenant of `namespace` that select it. */
export function findCapsuleRules(policy: PolicyStore, { tenant, labels, closed }: NamespaceEntry): CapsuleRule[] {
  const rules = (tenant === null ? undefined : policy.getTenant(tenant)?.capsuleRules) ?? [];
  return rules.filter(
    ({ namespaceSelector }) => closed !== undefined || matchesLabelSelector(namespaceSelector, labels),
  );
}
