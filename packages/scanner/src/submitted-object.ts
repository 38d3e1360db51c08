import {
  asList,
  type ClassKind,
  classKinds,
  type GroupResource,
  getDescendant,
  getKindForResource,
  isObject,
  type PolicyStore,
} from "@classgate/policy";

/** Returns the kinds of `policy` that the objects of `resource` use, each with that resource's fields. */
export function listKindsForResource(policy: PolicyStore, resource: GroupResource): ClassKind[] {
  return policy.classKinds.flatMap((kind) => getKindForResource(kind, resource) ?? []);
}

/**
 * Returns `stored` without the classes that Kubernetes or a webhook injected, as a client would submit it again. Managed
 * fields list only what clients sent; an object that has none is returned unchanged.
 */
export function toSubmittedObject(stored: unknown, kinds: readonly ClassKind[] = classKinds): unknown {
  const managers = asList(getDescendant(stored, ["metadata", "managedFields"]));
  if (managers.length === 0) return stored;
  // The volume controller marks a `spec.volumeName` that it wrote. With it, a claim would get no default.
  const isBoundByController = getDescendant(stored, [
    "metadata",
    "annotations",
    "pv.kubernetes.io/bound-by-controller",
  ]);
  let object = isBoundByController ? omitKeys(stored, ["spec"], ["volumeName"]) : stored;
  for (const { classFields, defaultedOn, derivedFields = [] } of kinds) {
    const [{ path, managedPath }] = classFields;
    if (defaultedOn.length === 0 || managers.some((manager) => getDescendant(manager, managedPath) !== undefined))
      continue;
    object = omitKeys(object, path.slice(0, -1), [...path.slice(-1), ...derivedFields]);
  }
  return object;
}

/** Returns `value` without `keys` at the path. Copies only the objects on the path, and none if `keys` are absent. */
function omitKeys(value: unknown, [parentKey, ...rest]: readonly string[], keys: readonly string[]): unknown {
  if (!isObject(value)) return value;
  if (parentKey === undefined) {
    if (!keys.some((key) => key in value)) return value;
    return Object.fromEntries(Object.entries(value).filter(([key]) => !keys.includes(key)));
  }
  const child = omitKeys(value[parentKey], rest, keys);
  return child === value[parentKey] ? value : { ...value, [parentKey]: child };
}
