// Each kind gets its own policies, so their number grows with the classes and not with their combinations.

import { type ClassList, classPolicies, getBlockPath, type JsonObject, limits, NAME_LABEL } from "@classgate/policy";
import type { ScanContext } from "../scan/context.ts";
import { setPath } from "../with-class.ts";
import { createNamedObjects, type DraftObject, formatClassesTitle, formatKindTitle } from "./draft-object.ts";
import { hasMaxValue, type KindRequirements, listDistinct } from "./required-classes.ts";
import { createTiers, getMaxValues } from "./tiers.ts";

interface DraftRule {
  readonly title: string;
  readonly namespaceSelector: JsonObject;
  readonly block: JsonObject;
}

/** Returns policies that allow the groups their classes, and any other namespace only the defaults. */
export function draftPolicies({ policy, label }: ScanContext, kinds: readonly KindRequirements[]): DraftObject[] {
  const entries = kinds.flatMap((requirements) => {
    const { kind } = requirements;
    const createRules = hasMaxValue(kind) ? createTierRules : createListRules;
    return createRules(requirements, policy.getClassList(kind.resource), label).map(
      ({ title, namespaceSelector, block }) => ({
        title: `${formatKindTitle(kind)} ${title}`,
        spec: setPath({ namespaceSelector }, getBlockPath(kind), { ...block, enforcement: "warn" }),
      }),
    );
  });
  if (entries.length > limits.policies) {
    throw new Error(
      `the classes in use need ${entries.length} policies, and a cluster may have ${limits.policies}: ` +
        "group by a label with fewer values, or use --tenants",
    );
  }
  return createNamedObjects(classPolicies, entries);
}

/** Returns a `maxValue` for each tier. Every namespace is selected by exactly one. */
function createTierRules(
  { defaultValue, byPolicy, byGrant }: KindRequirements,
  classes: ClassList,
  label: string,
): DraftRule[] {
  const maxValues = getMaxValues(byPolicy);
  const groupClassNames = new Set(byPolicy.map(({ name }) => name));
  const addOnClassNames = new Set(byGrant.map(({ name }) => name)).difference(groupClassNames);
  const classValues = classes.list().flatMap(({ value }) => value ?? []);
  const tierRules = createTiers(maxValues, classValues).map(({ maxValue, groups }) => {
    const denied = classes
      .list()
      .filter(({ name, value = 0 }) => addOnClassNames.has(name) && value > defaultValue && value <= maxValue)
      .map(({ name }) => name);
    const highestClass = classes.list().find(({ name, value }) => value === maxValue && groupClassNames.has(name));
    return {
      title: `up to ${highestClass?.name ?? maxValue}`,
      namespaceSelector: createSelector(label, "In", groups),
      block: { maxValue, ...(denied.length > 0 && { denied }) },
    };
  });
  const namespaceSelector = createSelector(label, "NotIn", listDistinct(maxValues.keys()));
  return [{ title: "default", namespaceSelector, block: { maxValue: defaultValue } }, ...tierRules];
}

/** Returns one list of the classes in use, and for each class that is not a default, a denial for the other groups. */
function createListRules(
  { defaultNames, byPolicy, unlistable }: KindRequirements,
  classes: ClassList,
  label: string,
): DraftRule[] {
  const groupsByClass = new Map<string, string[]>();
  for (const [name, requirements] of Map.groupBy(byPolicy, ({ name }) => name)) {
    groupsByClass.set(name, listDistinct(requirements.map(({ group }) => group)));
  }
  const allowed = listDistinct([...defaultNames, ...groupsByClass.keys()]);
  const unlistableNamespaces = unlistable.map(({ namespace }) => namespace.name);
  const rules: DraftRule[] = [
    {
      title: "classes",
      namespaceSelector: createSelector(NAME_LABEL, "NotIn", unlistableNamespaces),
      block: { allowed },
    },
  ];
  // Only a block that does nothing but deny names admits an object with no class.
  const unusedNames = classes.list().flatMap(({ name }) => (allowed.includes(name) ? [] : [name]));
  if (unlistableNamespaces.length > 0 && unusedNames.length > 0) {
    const namespaceSelector = createSelector(NAME_LABEL, "In", unlistableNamespaces);
    rules.push({ title: "without class", namespaceSelector, block: { denied: unusedNames } });
  }
  for (const denied of Map.groupBy(groupsByClass.keys(), (name) => groupsByClass.get(name)?.join()).values()) {
    const namespaceSelector = createSelector(label, "NotIn", groupsByClass.get(denied[0] as string) as string[]);
    rules.push({ title: `restrict ${formatClassesTitle(denied)}`, namespaceSelector, block: { denied } });
  }
  return rules;
}

function createSelector(key: string, operator: "In" | "NotIn", values: readonly string[]): JsonObject {
  return operator === "NotIn" && values.length === 0 ? {} : { matchExpressions: [{ key, operator, values }] };
}
