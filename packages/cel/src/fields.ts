// CEL expressions that read the fields of an admitted object which the kind table describes.
import {
  type ClassField,
  type ClassKind,
  type DefaultExclusion,
  EACH_ITEM,
  FIELD_OWNERSHIPS,
  type FieldOwnership,
  type GroupResource,
  toManagedPath,
} from "@classgate/policy";
import { allOf, anyOf, type Cel, FALSE, hasPath, isIn, not, selectPath, TRUE, toLiteral } from "./syntax.ts";

/** The API server decodes these into typed objects. A custom resource reaches mutation before its schema is checked. */
const BUILT_IN_GROUPS = ["", "networking.k8s.io", "resource.k8s.io", "scheduling.k8s.io"];

const MANAGED_FIELDS: Cel = "object.metadata.?managedFields.orValue([])";

export function isBuiltIn({ group }: GroupResource): boolean {
  return BUILT_IN_GROUPS.includes(group);
}

/** Returns the class name in `classField` of `root`, or "". */
export function readName(root: Cel, { path }: ClassField): Cel {
  return `${selectPath(root, path)}.orValue("")`;
}

/** Returns whether any of `classFields` of `root` names a class. It leaves out those whose path runs through a list. */
export function namesClass(root: Cel, classFields: readonly ClassField[]): Cel {
  const isNamed = (classField: ClassField): Cel => {
    const { path, when, emptyIsName } = classField;
    return allOf([
      emptyIsName ? hasPath(root, path) : `${readName(root, classField)} != ""`,
      when ? meetsCondition(root, { ...when, path: [...path.slice(0, -1), ...when.path] }) : TRUE,
    ]);
  };
  return anyOf(classFields.filter(({ repeats }) => !repeats).map(isNamed));
}

/** Returns the paths that determine the name in a class field: its own, and that of the field in its condition. */
export function listInputPaths({ path, when }: ClassField): (readonly string[])[] {
  return when ? [path, [...path.slice(0, -1), ...when.path]] : [path];
}

export function meetsCondition(root: Cel, { path, equals, orEmpty, nonEmpty }: DefaultExclusion): Cel {
  const value = selectPath(root, path);
  if (orEmpty) return isIn(`${value}.orValue("")`, [equals ?? "", ""]);
  if (equals !== undefined) return `${value} == optional.of(${toLiteral(equals)})`;
  return nonEmpty ? `${value}.orValue("") != ""` : `${value}.hasValue()`;
}

/** Returns whether `kind` applies to `root` even if it names no class. */
export function isEnabled(root: Cel, { enabledBy }: ClassKind): Cel {
  return enabledBy ? anyOf(enabledBy.map((condition) => meetsCondition(root, condition))) : TRUE;
}

/** Returns whether the field at `path` of `object` has one of `ownerships`. */
export function hasOwnership(path: readonly string[], ownerships: readonly FieldOwnership[]): Cel {
  const ownsField = hasPath("m", toManagedPath(path));
  const isOwned = `${MANAGED_FIELDS}.exists(m, ${ownsField})`;
  const isApplied = `${MANAGED_FIELDS}.exists(m, ${ownsField} && m.?operation.orValue("") == "Apply")`;
  const isTracked = `size(${MANAGED_FIELDS}) > 0`;
  const [untracked, unowned, apply, update] = FIELD_OWNERSHIPS.map((ownership) => ownerships.includes(ownership));
  const selectCases = (condition: Cel, ifTrue = false, ifFalse = false): Cel =>
    ifTrue ? (ifFalse ? TRUE : condition) : ifFalse ? not(condition) : FALSE;
  const ifOwned = selectCases(isApplied, apply, update);
  const ifNotOwned = selectCases(isTracked, unowned, untracked);
  if (ifOwned === ifNotOwned) return ifOwned;
  return anyOf([allOf([isOwned, ifOwned]), allOf([not(isOwned), ifNotOwned])]);
}

/** An object with more items in the lists of one class field calls the webhook, which bounds the cost of a condition. */
const MAX_CHECKED_ITEMS = 32;

/** Returns whether the class fields of `kind` and their parents have the right types. If false, `&&` absorbs type errors. */
export function isWellFormed(resource: GroupResource, { classFields }: ClassKind): Cel {
  const unchecked = classFields.filter(({ hasUnknownType }) => hasUnknownType || !isBuiltIn(resource));
  return allOf(
    unchecked.flatMap(listInputPaths).flatMap((path) => {
      const listCount = path.filter((step) => step === EACH_ITEM).length;
      return listTypeChecks("object", path, Math.floor(MAX_CHECKED_ITEMS ** (1 / listCount)));
    }),
  );
}

/** Returns conditions that hold if `pattern` leads from the map `root` to strings, through lists of up to `maxItems`. */
function listTypeChecks(root: Cel, pattern: readonly string[], maxItems: number): Cel[] {
  const listIndex = pattern.indexOf(EACH_ITEM);
  const path = listIndex < 0 ? pattern : pattern.slice(0, listIndex);
  const checks = path.map((_, index) => {
    const prefix = path.slice(0, index + 1);
    const type = prefix.length < path.length ? "map" : listIndex < 0 ? "string" : "list";
    return anyOf([not(hasPath(root, prefix)), `type(${selectPath(root, prefix)}.value()) == ${type}`]);
  });
  if (listIndex < 0) return checks;
  const itemPattern = pattern.slice(listIndex + 1);
  const item = `i${itemPattern.length}`;
  const itemType = `type(${item}) == ${itemPattern.length > 0 ? "map" : "string"}`;
  const isItemValid = allOf([itemType, ...listTypeChecks(item, itemPattern, maxItems)]);
  const list = `${selectPath(root, path)}.orValue([])`;
  return [...checks, `(size(${list}) <= ${maxItems} && ${list}.all(${item}, ${isItemValid}))`];
}
