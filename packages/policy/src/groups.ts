import type { Labels } from "./selector.ts";

/** Returns the group of a namespace with `labels`: the value of `groupLabel`, or undefined if that is absent or empty. */
export function getNamespaceGroup(labels: Labels | undefined, groupLabel: string): string | undefined {
  return (labels && Object.hasOwn(labels, groupLabel) && labels[groupLabel]) || undefined;
}
