// The CEL that chooses a namespace's default of one kind: the first that applies and that no applicable block denies.

import { allOf, anyOf, type Cel, ifElse, isIn, matchesTerms, not, TRUE, toLiteral } from "@classgate/cel";
import type { Block, ClassKind, CompiledRule } from "@classgate/policy";
import { hashText, requiresLabel, type SelectorTerms, toTerms } from "@classgate/policy";
import { routeLimits } from "../limits.ts";
import type { Scope } from "../scopes.ts";
import { mergeSelectors } from "../selectors.ts";
import type { Yield } from "../time-slice.ts";

export interface Variable {
  readonly name: string;
  readonly expression: Cel;
}

export interface DefaultRow {
  readonly scope: Scope;
  readonly terms: SelectorTerms;
  readonly block: Block;
}

export interface DefaultTable {
  readonly kind: ClassKind;
  /** The blocks that set or deny defaults, in order of precedence. */
  readonly rows: readonly DefaultRow[];
  /** Every default, those of policies first. */
  readonly defaults: readonly string[];
  readonly policyDefaultCount: number;
  readonly variables: readonly Variable[];
  /** The chosen default or "", whether it replaces a typed cluster default, and whether a block has another default. */
  readonly name: Cel;
  readonly replacesTyped: Cel;
  readonly isContested: Cel;
}

export const LABELS: Cel = "variables.labels";

/** A variable holds up to this many selectors, and is skipped for a namespace that has none of their labels. */
const MAX_CHUNK_SELECTORS = 32;
const MAX_CHUNK_LENGTH = 8 * 1024;

export function listDefaults(rule: CompiledRule): string[] {
  return Array.from(rule.listDefaults(), ({ name }) => name);
}

/** Returns the table of `kind`, or undefined if no block has a default or the table would exceed a limit. */
export async function createDefaultTable(
  kind: ClassKind,
  scopes: readonly Scope[],
  yieldIfDue: Yield,
): Promise<DefaultTable | undefined> {
  const rows = scopes.flatMap((scope) =>
    scope.blocks
      .filter(({ rule, enforcement }) => rule.kind.resource === kind.resource && enforcement !== "audit")
      .map((block) => ({ scope, terms: scope.terms, block })),
  );
  const { tenants = [], policies = [] } = Object.groupBy(rows, ({ scope }) =>
    scope.isTenant ? "tenants" : "policies",
  );
  const policyDefaults = [...new Set(policies.flatMap(({ block }) => listDefaults(block.rule)))];
  const defaults = [...new Set([...policyDefaults, ...tenants.flatMap(({ block }) => listDefaults(block.rule))])];
  const pairCount = tenants.length * policyDefaults.length + policies.length * defaults.length;
  const classes = rows[0]?.block.rule.classes;
  if (!classes || defaults.length === 0 || pairCount > routeLimits.defaultPairs) return undefined;
  if (rows.some(({ scope }) => !scope.isExact)) return undefined;

  // The class of such a default may have been created a moment ago, which only admission can confirm.
  const needsClass =
    kind.derivedFields ||
    rows.some(({ block: { rule } }) => rule.source.selector || rule.source.maxValue !== undefined);
  const missing = new Set(needsClass ? defaults.filter((name) => !classes.get(name)) : []);
  const records: (DefaultRow & { record: Cel; rank: number })[] = [];
  const masks = new Map<string, string>();
  for (const row of rows) {
    const { scope, block } = row;
    const denied = masks.getOrInsertComputed(scope.blocksDigest, () =>
      createDeniedMask(block, scope.isTenant ? policyDefaults : defaults, missing),
    );
    const record = createRecord(block.rule, denied);
    const previous = records.at(-1);
    // Policies are merged only with their neighbours, which keeps their precedence. One Tenant applies at most.
    const isNeighbour = previous?.scope.isTenant === scope.isTenant && (scope.isTenant || previous.record === record);
    if (denied || listDefaults(block.rule).length > 0)
      records.push({ ...row, record, rank: (previous?.rank ?? 0) + Number(!isNeighbour) });
    await yieldIfDue();
  }

  const chunks = createChunks(
    (await mergeSelectors(records, ({ rank, record }) => rank + record)).map(({ terms, members }) => ({
      terms,
      record: members[0].record,
    })),
  );
  // The key of a custom kind is not an identifier, and its variants share it.
  const id = /^\w+$/.test(kind.key) ? kind.key : `custom${hashText(JSON.stringify([kind.key, kind.usedBy]), 10)}_`;
  const applicable = `variables.${id}Rules`;
  const chosen = `variables.${id}[?0]`;
  const indexes = toLiteral(Object.fromEntries(defaults.map((name, index) => [name, index])));
  const isDenied = `[${indexes}[r.name]].exists(i, ${applicable}.exists(o, size(o.denied) > i && o.denied.charAt(i) == "1"))`;
  const isEligible = allOf(['r.name != ""', masks.values().some(Boolean) ? not(isDenied) : TRUE]);
  const name = `${chosen}.?name.orValue("")`;
  return {
    kind,
    rows,
    defaults,
    policyDefaultCount: policyDefaults.length,
    variables: [
      ...chunks.map((expression, index) => ({ name: `${id}${index}`, expression })),
      { name: `${id}Rules`, expression: chunks.map((_, index) => `variables.${id}${index}`).join(" + ") },
      { name: id, expression: `${applicable}.filter(r, ${isEligible})` },
      { name: `${id}Name`, expression: ifElse(isIn(name, [...missing]), '""', name) },
    ],
    name: `variables.${id}Name`,
    replacesTyped: `${chosen}.?replacesTyped.hasValue()`,
    isContested: `${applicable}.exists(r, r.name != "" && (r.name != ${name} || has(r.varies)))`,
  };
}

/** Returns one digit for each of `defaults`, which is 1 if `block` denies it. Trailing zeros are left out. */
function createDeniedMask(
  { rule, enforcement }: Block,
  defaults: readonly string[],
  missing: ReadonlySet<string>,
): string {
  if (enforcement !== "deny") return "";
  const mask = defaults.map((name) => Number(!missing.has(name) && !rule.evaluate(name).allowed)).join("");
  return mask.slice(0, mask.lastIndexOf("1") + 1);
}

function createRecord(rule: CompiledRule, denied: string): Cel {
  const { defaults = [], default: fallback = "", replaceClusterDefault } = rule.source;
  const items = defaults.map(({ value, namespaceSelector }) =>
    ifElse(matchesTerms(LABELS, toTerms(namespaceSelector)), toLiteral(value), '""'),
  );
  const name =
    items.length > 0
      ? `[${items.join(", ")}].filter(d, d != "")[?0].orValue(${toLiteral(fallback)})`
      : toLiteral(fallback);
  const flags = [
    replaceClusterDefault ? ', "replacesTyped": ""' : "",
    listDefaults(rule).length > 1 ? ', "varies": ""' : "",
  ];
  return `{"name": ${name}, "denied": ${toLiteral(denied)}${flags.join("")}}`;
}

/** Returns expressions that together list the records of those `items` that select the namespace, in order. */
function createChunks(items: readonly { terms: SelectorTerms; record: Cel }[]): Cel[] {
  const chunks: { length: number; lists: Cel[]; terms: SelectorTerms[] }[] = [];
  for (const { terms, record } of items) {
    const list = ifElse(matchesTerms(LABELS, terms), `[${record}]`, "[]");
    const last = chunks.at(-1);
    const hasSpace = last && last.lists.length < MAX_CHUNK_SELECTORS && last.length + list.length <= MAX_CHUNK_LENGTH;
    const chunk = hasSpace ? last : { length: 0, lists: [], terms: [] };
    if (!hasSpace) chunks.push(chunk);
    chunk.length += list.length;
    chunk.lists.push(list);
    chunk.terms.push(terms);
  }
  return chunks.map(({ lists, terms }) =>
    ifElse(lists.length > 4 ? hasRequiredLabel(terms) : TRUE, lists.join(" + "), "[]"),
  );
}

/** Returns a condition that is true if the namespace could meet one of `selectors`, in time proportional to its labels. */
function hasRequiredLabel(selectors: readonly SelectorTerms[]): Cel {
  const required = selectors.map((terms) => terms.find(requiresLabel));
  if (required.includes(undefined)) return TRUE;
  const keys = required.flatMap((term) => (term && !term.values ? term.key : []));
  const pairs = required.flatMap((term) => term?.values?.map((value) => `${term.key}=${value}`) ?? []);
  return `${LABELS}.exists(k, ${anyOf([isIn("k", keys), isIn(`k + "=" + ${LABELS}[k]`, pairs)])})`;
}
