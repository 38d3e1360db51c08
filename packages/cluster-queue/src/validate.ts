import {
  asObject,
  asString,
  createFieldError,
  createLabelSelectorShape,
  createLazy,
  type FieldError,
  hasMoreValuesThan,
  optional,
  type Path,
  quote,
  validateDnsSubdomain,
  validateLabelSelector,
  validateQualifiedName,
  validateQuantity,
  validateShape,
} from "@classgate/policy";
import * as z from "zod/mini";

// Kueue's CRD allows 16 groups of 16 flavors of 16 resources, which makes 17,000 values.
const MAX_VALUE_COUNT = 100_000;

const getSchema = createLazy(() => {
  const name = optional(z.string());
  const quota = z.object({ name, nominalQuota: z.optional(z.unknown()), borrowingLimit: z.optional(z.unknown()) });
  const flavor = z.object({ name, resources: optional(z.array(quota)) });
  const group = z.object({ coveredResources: optional(z.array(z.string())), flavors: optional(z.array(flavor)) });
  const spec = z.object({
    cohort: name,
    queueingStrategy: name,
    resourceGroups: optional(z.array(group)),
    namespaceSelector: optional(z.object(createLabelSelectorShape("a namespace", { allowNull: true }))),
  });
  return z.object({ spec: optional(spec) });
});

type ClusterQueueSpec = NonNullable<z.infer<ReturnType<typeof getSchema>>["spec"]>;
type ResourceGroup = NonNullable<ClusterQueueSpec["resourceGroups"]>[number];
type Flavor = NonNullable<ResourceGroup["flavors"]>[number];

/** Returns every error in the ClusterQueue `object`, in Kueue's order. Pass `oldObject` for an update. */
export function validateClusterQueue(object: unknown, oldObject?: unknown): FieldError[] {
  if (hasMoreValuesThan(asObject(object).spec, MAX_VALUE_COUNT)) {
    return [createFieldError("FieldValueTooMany", ["spec"], `at most ${MAX_VALUE_COUNT} values in all`)];
  }
  const typeErrors = validateShape(getSchema(), object, []);
  if (typeErrors.length > 0) return typeErrors.map(({ error }) => error);

  const spec: ClusterQueueSpec = asObject(asObject(object).spec);
  return [
    ...(spec.cohort ? validateDnsSubdomain(spec.cohort, ["spec", "cohort"]) : []),
    ...validateResourceGroups(spec.resourceGroups ?? []),
    ...validateLabelSelector(spec.namespaceSelector, ["spec", "namespaceSelector"]),
    ...(oldObject ? validateStrategyUpdate(spec.queueingStrategy ?? "", oldObject) : []),
  ];
}

function validateResourceGroups(groups: readonly ResourceGroup[]): FieldError[] {
  const resources = new Set<string>();
  const flavors = new Set<string>();
  return groups.flatMap((group, groupIndex) => {
    const groupPath = ["spec", "resourceGroups", groupIndex];
    const covered = group.coveredResources ?? [];
    return [
      ...covered.flatMap((name, index) => {
        const path = [...groupPath, "coveredResources", index];
        return [...validateQualifiedName(name, path), ...validateUniqueName(resources, name, path)];
      }),
      ...(group.flavors ?? []).flatMap((flavor, index) => {
        const path = [...groupPath, "flavors", index];
        return [
          ...validateFlavor(flavor, covered, path),
          ...validateUniqueName(flavors, flavor.name ?? "", [...path, "name"]),
        ];
      }),
    ];
  });
}

function validateUniqueName(seen: Set<string>, name: string, path: Path): FieldError[] {
  if (seen.has(name)) return [createFieldError("FieldValueDuplicate", path, "", name)];
  seen.add(name);
  return [];
}

function validateFlavor(flavor: Flavor, covered: readonly string[], path: Path): FieldError[] {
  const quotas = flavor.resources ?? [];
  const countMessage = `must list as many resources as coveredResources (${covered.length}, not ${quotas.length})`;
  return [
    ...validateDnsSubdomain(flavor.name ?? "", [...path, "name"]),
    ...(quotas.length === covered.length
      ? []
      : [createFieldError("FieldValueInvalid", [...path, "resources"], countMessage)]),
    ...quotas.slice(0, covered.length).flatMap((quota, index) => {
      const getFieldPath = (key: string): Path => [...path, "resources", index, key];
      const [name, expected] = [quota.name ?? "", covered[index] ?? ""];
      const createMismatchError = (): FieldError =>
        createFieldError(
          "FieldValueInvalid",
          getFieldPath("name"),
          `must be ${quote(expected)}, as in coveredResources`,
          name,
        );
      return [
        ...(name === expected ? [] : [createMismatchError()]),
        ...validateQuantity(quota.nominalQuota, getFieldPath("nominalQuota")),
        ...validateQuantity(quota.borrowingLimit, getFieldPath("borrowingLimit")),
      ];
    }),
  ];
}

function validateStrategyUpdate(strategy: string, oldObject: unknown): FieldError[] {
  if (strategy === asString(asObject(asObject(oldObject).spec).queueingStrategy)) return [];
  return [createFieldError("FieldValueInvalid", ["spec", "queueingStrategy"], "field is immutable", strategy)];
}
