// The CEL of the chart's match conditions that compare an object with its previous version.
import { anyOf, selectPath, switchOn } from "@classgate/cel";
import { type ClassField, EACH_ITEM, EACH_VALUE, type GroupResource } from "@classgate/policy";

export function isChanged(path: readonly string[]): string {
  return `${selectPath("object", path)} != ${selectPath("oldObject", path)}`;
}

const isWildcard = (key: string): boolean => key === EACH_ITEM || key === EACH_VALUE;

/** Returns CEL that is true if anything differs at or below `patterns`. Each is compared above its first wildcard. */
export function isSubtreeChanged(patterns: readonly (readonly string[])[]): string {
  const roots = patterns.map((keys) => (keys.some(isWildcard) ? keys.slice(0, keys.findIndex(isWildcard)) : keys));
  const isNested = (path: readonly string[]): boolean =>
    roots.some((root) => root.length < path.length && root.every((key, index) => key === path[index]));
  return anyOf([...new Set(roots.filter((root) => !isNested(root)).map(isChanged))]);
}

/** Returns CEL for the values at `pattern`, which has at most one wildcard, as a list of optionals. */
function selectValues(root: string, pattern: readonly string[]): string {
  const index = pattern.findIndex(isWildcard);
  if (index < 0) return `[${selectPath(root, pattern)}]`;
  const [prefix, suffix] = [pattern.slice(0, index), pattern.slice(index + 1)];
  if (suffix.some(isWildcard))
    throw new Error(`cannot select path pattern ${pattern.join(".")}: it has more than one wildcard`);
  const [empty, item] = pattern[index] === EACH_ITEM ? ["[]", "k"] : ["{}", `${[root, ...prefix].join(".")}[k]`];
  return `${selectPath(root, prefix)}.orValue(${empty}).map(k, ${selectPath(item, suffix)})`;
}

/**
 * Returns CEL that is true if a template's `classFields` differ from those of every old template at the same pattern.
 * The API server compiles it on each write of the routes, so the comparison appears once, after the template lookup.
 */
export function areClassFieldsChanged<R extends GroupResource>(
  resources: readonly R[],
  getPatterns: (resource: R) => (readonly string[])[],
  classFields: readonly ClassField[],
): string {
  const selectTemplates = (resource: R): string =>
    `{${getPatterns(resource)
      .map((pattern, index) => `${index}: ${selectValues("o", pattern)}`)
      .join(", ")}}`;
  const versions = `[object, oldObject].map(o, ${selectByResource(resources, selectTemplates, "{}")})`;
  const isEqual = classFields.map(({ path }) => `${selectPath("n", path)} == ${selectPath("o", path)}`).join(" && ");
  const isNew = `n.hasValue() && !both[1][index].exists(o, o.hasValue() && ${isEqual})`;
  return `[${versions}].exists(both, both[0].exists(index, both[0][index].exists(n, ${isNew})))`;
}

/** Returns CEL that selects a value by the request's group and resource, or `fallback` for any other resource. */
export function selectByResource<R extends GroupResource>(
  resources: readonly R[],
  getValue: (resource: R) => string,
  fallback: string,
): string {
  const cases = resources.map((item) => ({ name: `${item.group}/${item.resource}`, value: getValue(item) }));
  return `[request.resource.group + "/" + request.resource.resource].map(r, ${switchOn("r", cases, fallback)})[0]`;
}
