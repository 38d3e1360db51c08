import type { KubeObject } from "@classgate/kube";
import {
  asObject,
  CLASSES_ANNOTATION,
  type JsonObject,
  type PolicyStore,
  quote,
  tenants,
  validateDnsSubdomain,
} from "@classgate/policy";
import { dump, load } from "js-yaml";
import { toYaml } from "../terminal/print.ts";
import { setPath } from "../with-class.ts";
import { createDraftObject, type DraftObject } from "./draft-object.ts";
import { hasMaxValue, type KindRequirements, listDistinct, type RequiredClasses } from "./required-classes.ts";
import { getMaxValues } from "./tiers.ts";

export interface TenantOptions {
  readonly policy: PolicyStore;
  /** The Tenants stored in the cluster. */
  readonly stored: readonly KubeObject[];
  /** Whether the CRD is Capsule's, which would prune `enforcement` from a block in the spec. */
  readonly inAnnotation: boolean;
}

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** Returns a Tenant for each group. An existing Tenant keeps its fields, and gains blocks only for kinds without one. */
export function draftTenants(
  requiredClasses: RequiredClasses,
  { policy, stored, inAnnotation }: TenantOptions,
): DraftObject[] {
  const existing = new Map(stored.map((object) => [object.metadata.name, object]));
  const kinds = requiredClasses.listKinds();
  return requiredClasses.groups.map((name) => {
    if (validateDnsSubdomain(name, []).length > 0) {
      throw new Error(`the group ${quote(name)} cannot be a Tenant's name: relabel its namespaces, or drop --tenants`);
    }
    const object = existing.get(name);
    const { labels, annotations: { [LAST_APPLIED]: _applied, ...annotations } = {} } = object?.metadata ?? {};
    const added = kinds.flatMap((requirements) => {
      const { kind } = requirements;
      const block = policy.getTenant(name)?.rules[kind.resource] ? undefined : createBlock(policy, requirements, name);
      return block ? [{ kind, block: { ...block, enforcement: "warn" } }] : [];
    });
    const addBlocks = (blocks: unknown) =>
      added.reduce((all, { kind, block }) => setPath(all, kind.tenantPaths[0], block), asObject(blocks));

    let spec = asObject(asObject(object).spec);
    if (!inAnnotation) spec = addBlocks(spec);
    else if (added.length > 0)
      annotations[CLASSES_ANNOTATION] = toYaml(addBlocks(load(annotations[CLASSES_ANNOTATION] ?? "")));
    const metadata = { name, labels, annotations: Object.keys(annotations).length > 0 ? annotations : undefined };
    // The API server sorts keys, and the output must be identical after the draft is applied.
    const sorted = load(dump({ metadata, spec }, { sortKeys: true, skipInvalid: true })) as DraftObject["manifest"];
    return createDraftObject(tenants, sorted.metadata, sorted.spec);
  });
}

/** Returns the most restrictive block that allows the defaults and the classes of `group`, or undefined if none can. */
function createBlock(
  policy: PolicyStore,
  { kind, defaultNames, defaultValue, byPolicy, unlistable }: KindRequirements,
  group: string,
): JsonObject | undefined {
  const requirements = byPolicy.filter((requirement) => requirement.group === group);
  if (hasMaxValue(kind)) return { maxValue: getMaxValues(requirements).get(group) ?? defaultValue };
  const allowed = listDistinct([...defaultNames, ...requirements.map(({ name }) => name)]);
  if (!unlistable.some((requirement) => requirement.group === group)) return { allowed };
  // Only a block that does nothing but deny names admits an object with no class.
  const denied = policy.listClasses(kind.resource).flatMap(({ name }) => (allowed.includes(name) ? [] : [name]));
  return denied.length > 0 ? { denied } : undefined;
}
