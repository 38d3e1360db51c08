// When a default would be written into a new object, in CEL. Webhook entries and the native policy both use this.
import {
  allOf,
  anyOf,
  type Cel,
  hasOwnership,
  ifElse,
  isEnabled,
  isIn,
  meetsCondition,
  namesClass,
  not,
  readName,
  TRUE,
} from "@classgate/cel";
import {
  type ClassKind,
  type ClassList,
  type DefaultAction,
  FIELD_OWNERSHIPS,
  getDefaultAction,
} from "@classgate/policy";

export function listClusterDefaults(kind: ClassKind, classes: ClassList): string[] {
  const marked = classes.list().flatMap(({ name, clusterDefault }) => (clusterDefault ? name : []));
  return marked.concat(kind.clusterDefault ?? []);
}

/** Returns whether `getDefaultAction` returns `action` for the name in the object, by tabulating that function. */
export function hasDefaultAction(
  kind: ClassKind,
  classes: ClassList,
  replacesTyped: boolean,
  action: DefaultAction,
): Cel {
  const [slot] = kind.classFields;
  const createCondition = (isClusterDefault: boolean): Cel =>
    hasOwnership(
      slot.path,
      FIELD_OWNERSHIPS.filter(
        (ownership) => getDefaultAction(kind, { isClusterDefault, ownership, replacesTyped }) === action,
      ),
    );
  const isClusterDefault = isIn(readName("object", slot), listClusterDefaults(kind, classes));
  return ifElse(isClusterDefault, createCondition(true), createCondition(false));
}

/** Returns whether the object takes a default: it names no class, or a name for which `isReplaced` is true. */
export function takesDefault(kind: ClassKind, isReplaced: Cel): Cel {
  const [slot, ...otherSlots] = kind.classFields;
  return allOf([
    ifElse(namesClass("object", [slot]), isReplaced, TRUE),
    not(namesClass("object", otherSlots)),
    isEnabled("object", kind),
    not(anyOf((kind.defaultUnless ?? []).map((exclusion) => meetsCondition("object", exclusion)))),
  ]);
}
