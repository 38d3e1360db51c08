// The chart's entries cover updates of built-in kinds' fields. These conditions cover the fields of ClassDefinitions.
import { anyOf, type Cel, FALSE, ifElse, listInputPaths, selectPath } from "@classgate/cel";
import { type ClassKind, classKinds, EACH_ITEM, type GroupResource } from "@classgate/policy";
import { type CallCondition, combineReferences, isPod, type Reference } from "./references.ts";

/** True if the chart's entries do not cover the updates of `reference`. */
export function needsUpdateRoute({ type, kind }: Reference): boolean {
  return type === "field" && !classKinds.includes(kind);
}

/** Returns whether an update may change a name of `kind`. A list is compared as a whole. */
export function isNameChanged({ classFields }: ClassKind): Cel {
  return anyOf(
    classFields.flatMap(listInputPaths).map((pattern) => {
      const path = pattern.includes(EACH_ITEM) ? pattern.slice(0, pattern.indexOf(EACH_ITEM)) : pattern;
      return ifElse(hasMalformedParent(path), isChanged(path.slice(0, 1)), isChanged(path));
    }),
  );
}

function isChanged(path: readonly string[]): Cel {
  return `${selectPath("object", path)} != ${selectPath("oldObject", path)}`;
}

/** Returns whether a parent of `path` is not a map, in either object. Selecting a field of a list is an error. */
function hasMalformedParent(path: readonly string[]): Cel {
  if (path.length === 3 && path[0] === "metadata" && ["labels", "annotations"].includes(path[1] as string))
    return FALSE;
  const parents = path.slice(1).map((_, index) => path.slice(0, index + 1));
  return anyOf(
    ["object", "oldObject"].flatMap((root) =>
      parents.map((parent) => `type(${selectPath(root, parent)}.orValue({})) != map`),
    ),
  );
}

/** Returns `combineReferences`, with the subresources through which the fields of `references` can change too. */
export function combineUpdates(
  references: readonly Reference[],
  getCondition: (reference: Reference) => Cel = ({ kind }) => isNameChanged(kind),
): CallCondition {
  const { resources, expression } = combineReferences(references, getCondition);
  const listSubresources = (api: GroupResource): GroupResource[] => {
    const fields = references.flatMap(({ resource, kind }) => (resource === api ? kind.classFields : []));
    const names = [
      ...(fields.some(({ path }) => path[0] !== "spec") ? ["status"] : []),
      ...(isPod(api) ? ["dynamic"] : []),
      ...(isPod(api) && fields.some(({ path }) => path[1] === "ephemeralContainers") ? ["ephemeralcontainers"] : []),
    ];
    return names.map((name) => ({ group: api.group, resource: `${api.resource}/${name}` }));
  };
  return { resources: resources.flatMap((api) => [api, ...listSubresources(api)]), expression };
}
