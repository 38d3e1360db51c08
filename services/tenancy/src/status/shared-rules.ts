// The status of a ClassPolicy and of a ClassGrant.

import {
  type ClassGrantEntry,
  type ClassPolicyEntry,
  describeFieldError,
  listGrantedNamespaces,
  type PolicyStore,
} from "@classgate/policy";
import { buildReadyCondition, type Condition, formatTimestamp, type StatusInput } from "@classgate/rule-status";
import { describeMissingDefinitions } from "./definition.ts";
import { listMissingDefaults } from "./missing-defaults.ts";

export interface RuleStatus {
  observedGeneration: number;
  size?: number;
  conditions: [Condition];
}

const INVALID_SELECTOR_MESSAGE =
  "a selector is invalid, so the policy restricts every namespace that its valid terms match and sets no default";

/** Returns the status of the ClassPolicy `entry`, which selects `size` namespaces. */
export function buildPolicyStatus(
  input: StatusInput,
  policy: PolicyStore,
  entry: ClassPolicyEntry,
  size: number,
): RuleStatus {
  const statusProblems = {
    InvalidSelector: entry.hasInvalidSelector ? [INVALID_SELECTOR_MESSAGE] : [],
    InvalidSpec: entry.problems.map(describeFieldError),
    DefinitionMissing: describeMissingDefinitions(policy, entry.rules),
    DefaultMissing: listMissingDefaults(policy, entry.rules, "ClassPolicy"),
  };
  const message = size === 0 ? "applied, but selects no namespace" : "applied";
  return {
    observedGeneration: entry.generation,
    size,
    conditions: [buildReadyCondition(input, statusProblems, message)],
  };
}

/** Returns the number of namespaces in the scope of `grant`, or undefined if it has no `namespaceSelector`. */
export function countSelectedNamespaces(policy: PolicyStore, grant: ClassGrantEntry): number | undefined {
  return grant.namespaceSelector && listGrantedNamespaces(policy, grant).length;
}

export function buildGrantStatus(
  input: StatusInput,
  { generation, problems, expires }: ClassGrantEntry,
  size?: number,
): RuleStatus {
  const statusProblems = {
    InvalidSpec: problems.map(describeFieldError),
    Expired: expires !== undefined && expires <= input.now ? [`it expired at ${formatTimestamp(expires)}`] : [],
  };
  const message = expires === undefined ? "applied, with no expiry" : `applied until ${formatTimestamp(expires)}`;
  return {
    observedGeneration: generation,
    ...(size !== undefined && { size }),
    conditions: [buildReadyCondition(input, statusProblems, message)],
  };
}
