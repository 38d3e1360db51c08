// Selects the blocks of a kind that apply in a scope, and the block that sets the default.

import type { ClassKind } from "../kinds/kind.ts";
import { getClassApi } from "../kinds/kind.ts";
import type { PolicyStore } from "../policy-store.ts";
import { OUTAGES } from "../resources/table.ts";
import { createDenyAllRule, findStoredRule, type Rule } from "../rules/rule.ts";
import type { Labels } from "../selector.ts";
import { quote } from "../text.ts";
import type { Block, ChosenDefault, ResolutionFields } from "./resolution.ts";
import type { RuleScope } from "./scope.ts";

/** Returns the blocks of `kind` in `scope`. `namespaceDenyAllReason` is set if the namespace exceeds a limit. */
export function getApplicableBlocks(
  policy: PolicyStore,
  scope: Pick<RuleScope, "tenant" | "policies">,
  kind: ClassKind,
  namespaceDenyAllReason: string | undefined,
): Block[] {
  const outage = policy.get(OUTAGES, kind.resource);
  const closed =
    namespaceDenyAllReason ??
    kind.denyAllReason ??
    (outage && `Classgate cannot list ${getClassApi(kind)?.resource}: ${outage.reason}`);
  const createBlocks = (origin: Block["origin"], stored: Rule | undefined, contact?: string): Block[] => {
    if (stored === undefined) return [];
    // In a deny-all namespace the default is unknown, so objects with no class are denied too.
    const source = closed
      ? createDenyAllRule(namespaceDenyAllReason ? { ...stored, default: true } : stored, closed)
      : stored;
    const rule = policy.compile(kind, source, origin.kind);
    return [{ origin, enforcement: rule.source.enforcement, rule, contact, denyAllReason: closed }];
  };

  const { tenant, policies } = scope;
  const tenantBlocks = tenant
    ? createBlocks({ kind: "Tenant", name: tenant.name }, findStoredRule(tenant.rules, kind.resource))
    : [];
  const skipsFallbacks = tenantBlocks.some(replacesFallbacks);
  const policyBlocks = policies.flatMap(({ name, rules, fallback, contact }) =>
    fallback && skipsFallbacks
      ? []
      : createBlocks({ kind: "ClassPolicy", name }, findStoredRule(rules, kind.resource), contact),
  );
  return [...tenantBlocks, ...policyBlocks];
}

/** True if a Tenant with this block is exempt from the blocks of the same kind in policies with `fallback`. */
export function replacesFallbacks({ enforcement, rule }: Block): boolean {
  return enforcement === "deny" && !rule.onlyDenies;
}

/**
 * A policy with an invalid selector may apply where it was not meant to. If it merely denied the default there, objects
 * would get another class or none, as a pod outside its RuntimeClass. So each such block is replaced by a deny-all one.
 */
export function replaceMisappliedBlocks(
  policy: PolicyStore,
  scope: RuleScope,
  blocks: Block[],
  labels: Labels | undefined,
): Block[] {
  const names = new Set(scope.policies.filter((entry) => entry.hasInvalidSelector).map(({ name }) => name));
  if (names.size === 0) return blocks;
  const isMisapplied = ({ origin }: Block): boolean => origin.kind === "ClassPolicy" && names.has(origin.name);
  const intended = selectDefaults(
    blocks.filter((block) => !isMisapplied(block)),
    labels,
  ).default?.name;
  if (intended === undefined) return blocks;
  const reason = `its selector is invalid, and it denies the default ${quote(intended)} of this namespace`;
  return blocks.map((block) => {
    if (!isMisapplied(block) || block.enforcement !== "deny" || block.rule.evaluate(intended).allowed) return block;
    return {
      ...block,
      rule: policy.compile(block.rule.kind, createDenyAllRule({ default: intended }, reason), "ClassPolicy"),
    };
  });
}

type Defaults = Pick<ResolutionFields, "default" | "auditDefault" | "skippedUnknownDefault">;

/** Returns the first default that no block under `deny` denies. A denied default stays denied even if a grant allows it. */
export function selectDefaults(blocks: readonly Block[], labels: Labels | undefined): Defaults {
  let auditDefault: ChosenDefault | undefined;
  let skippedUnknownDefault = false;
  for (const block of blocks) {
    const candidate = block.rule.findDefault(labels);
    // A custom block can have a default although the field of this resource takes none.
    if (candidate === undefined || block.rule.kind.defaultedOn.length === 0) continue;
    const chosen = { name: candidate.name, rule: candidate.rule, block };
    const denyingBlock = blocks.find(
      (other) => other !== block && other.enforcement === "deny" && !other.rule.evaluate(candidate.name).allowed,
    );
    if (denyingBlock) skippedUnknownDefault ||= denyingBlock.rule.evaluate(candidate.name).rule === "unknownClass";
    else if (block.enforcement === "audit") auditDefault ??= chosen;
    else return { default: chosen, auditDefault: undefined, skippedUnknownDefault };
  }
  return { default: undefined, auditDefault, skippedUnknownDefault };
}
