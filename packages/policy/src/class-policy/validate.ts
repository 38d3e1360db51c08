import { isDeepStrictEqual } from "node:util";
import { validateCustomBlocks } from "../class-definition/usage.ts";
import { getPolicyDependencyWarnings } from "../class-grant/webhook-dependencies.ts";
import type { FieldError } from "../fields/error.ts";
import { formatFieldPath } from "../fields/path.ts";
import { createGuardNotice, listGuardedLabels } from "../guarded-labels.ts";
import { asObject } from "../json.ts";
import { listDocumentKinds } from "../kinds/custom.ts";
import { getBlockPath } from "../kinds/kind.ts";
import type { PolicyStore } from "../policy-store.ts";
import type { ClassPolicyEntry } from "../resources/class-policy.ts";
import { toEntry } from "../resources/table.ts";
import type { CompiledRule } from "../rules/compiled-rule.ts";
import { getRuleUnicodeErrors } from "../rules/unicode.ts";
import type { ValidationWarning } from "../rules/validation.ts";
import { getBlockWarnings, getMissingClassWarnings } from "../rules/warnings.ts";
import { getLostDefaultWarnings } from "./lost-defaults.ts";
import { parseClassPolicy } from "./parse.ts";

/** Returns the errors and warnings for the ClassPolicy `object`. */
export function validateClassPolicy(
  object: unknown,
  policy: PolicyStore,
): { errors: FieldError[]; warnings: ValidationWarning[] } {
  const entry = toEntry("classpolicies", object, policy.tenantLabel);
  // An entry keeps only the first few errors.
  const errors = entry.problems.length > 0 ? parseClassPolicy(object).errors : [];
  for (const kind of listDocumentKinds(asObject(asObject(object).spec))) {
    const rule = entry.rules[kind.resource];
    if (rule) errors.push(...getRuleUnicodeErrors(rule, ["spec", ...getBlockPath(kind)]));
  }
  if (errors.length > 0) return { errors, warnings: [] };
  const custom = validateCustomBlocks(policy, entry.rules);
  if (custom.errors.length > 0) return custom;
  const rules = policy.classKinds.flatMap((kind) => {
    const rule = entry.rules[kind.resource];
    return rule ? [policy.compile(kind, rule, "ClassPolicy")] : [];
  });
  // Applying an entry that is already stored changes nothing, so there is no need to compare before and after.
  const isStored = isDeepStrictEqual(policy.get("classpolicies", entry.name), entry);
  const warnings = [
    ...(isStored ? [] : getGuardWarnings(policy, entry)),
    ...custom.warnings,
    ...(Object.keys(entry.rules).length === 0
      ? [{ text: "spec has no block, such as priorityClasses, so it restricts nothing" }]
      : []),
    ...rules.flatMap(getRuleWarnings),
    ...(isStored ? [] : getLostDefaultWarnings(policy, entry)),
    ...getPolicyDependencyWarnings(policy, entry, isStored),
  ];
  return { errors, warnings };
}

function getRuleWarnings(rule: CompiledRule): ValidationWarning[] {
  const { kind, source, classes } = rule;
  const path = ["spec", ...getBlockPath(kind)];
  const isEmpty = Object.keys(source).every((field) => field === "enforcement");
  return [
    ...(isEmpty ? [{ text: `${formatFieldPath(path)} is empty, so it allows no ${kind.kind}` }] : []),
    ...getBlockWarnings(rule, path, "ClassPolicy"),
    ...getMissingClassWarnings(kind, classes, source.allowed ?? [], [...path, "allowed"]),
    ...getMissingClassWarnings(kind, classes, source.denied ?? [], [...path, "denied"]),
  ];
}

function getGuardWarnings(policy: PolicyStore, entry: ClassPolicyEntry): ValidationWarning[] {
  const before = new Map(listGuardedLabels(policy).map(({ key, enforcement }) => [key, enforcement]));
  return listGuardedLabels(policy, [entry])
    .filter(({ key, enforcement }) => before.get(key) !== "deny" && before.get(key) !== enforcement)
    .map(({ key, enforcement }) => createGuardNotice("spec.namespaceSelector: ", key, enforcement));
}
