import type { Enforcement } from "../rules/rule.ts";
import { ENFORCEMENTS } from "../rules/rule.ts";
import { evaluateClassName, type NameEvaluation } from "./evaluate-name.ts";
import type { Resolution } from "./resolution.ts";

export interface ClassDescription {
  /** The default, under `audit` too. */
  default: string | null;
  /** The same, but null under `audit`, which patches nothing. */
  appliedDefault: string | null;
  /** The strictest block's. Null if none applies. */
  enforcement: Enforcement | null;
  /** Every existing class, and every name that needs no class and is written in a block or a grant, by name. */
  classes: (NameEvaluation & { name: string })[];
}

export function describeResolution(resolution: Resolution): ClassDescription {
  const hasEnforcement = (expected: Enforcement): boolean =>
    resolution.blocks.some(({ enforcement }) => enforcement === expected);
  return {
    default: (resolution.default ?? resolution.auditDefault)?.name ?? null,
    appliedDefault: resolution.default?.name ?? null,
    enforcement: ENFORCEMENTS.find(hasEnforcement) ?? null,
    classes: getUsableNames(resolution).map((name) => ({ name, ...evaluateClassName(resolution, name) })),
  };
}

/** Returns the sorted names that the blocks and grants list as allowed, whether or not such classes exist. */
export function getListedNames({ kind, blocks, grants }: Resolution): string[] {
  const names = [
    ...blocks.flatMap(({ rule }) => [
      ...(rule.source.allowed ?? []),
      ...Array.from(rule.listDefaults(), ({ name }) => name),
    ]),
    ...grants.flatMap(({ classes }) => classes[kind.resource] ?? []),
  ];
  return [...new Set(names)].sort();
}

/** Returns the names that would work if they were allowed. "" needs no class, for kinds in which it counts as a name. */
export function getUsableNames(resolution: Resolution): string[] {
  const { kind, classes, blocks, grants } = resolution;
  if (kind.nameOnly) return getListedNames(resolution);
  const names = classes.list().map(({ name }) => name);
  const lists = [
    ...blocks.map(({ rule }) => rule.source.allowed),
    ...grants.map((grant) => grant.classes[kind.resource]),
  ];
  return kind.classFields[0].emptyIsName && lists.some((list) => list?.includes("")) ? ["", ...names] : names;
}
