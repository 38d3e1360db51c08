import { validateCustomBlocks } from "../class-definition/usage.ts";
import { createFieldError, type FieldError } from "../fields/error.ts";
import { validateLabelValue } from "../fields/names.ts";
import { formatFieldPath } from "../fields/path.ts";
import { asObject, asString, type Path } from "../json.ts";
import type { ClassResource } from "../kinds/kind.ts";
import type { PolicyStore } from "../policy-store.ts";
import type { CompiledRule } from "../rules/compiled-rule.ts";
import type { ParsedRule } from "../rules/read-block.ts";
import type { Rule } from "../rules/rule.ts";
import { getRuleUnicodeErrors } from "../rules/unicode.ts";
import { type ValidationWarning, validateTopLevelFields } from "../rules/validation.ts";
import { getBlockWarnings } from "../rules/warnings.ts";
import { getUnenforcedFieldErrors } from "./capsule.ts";
import { validateNamespaceLabels } from "./namespace-labels.ts";
import { parseTenant } from "./parse.ts";
import { CLASSES_ANNOTATION } from "./rules.ts";

/** Returns the errors and warnings for the Tenant `object`. */
export function validateTenant(
  object: unknown,
  policy: PolicyStore,
  besideCapsule: boolean,
): { errors: FieldError[]; warnings: ValidationWarning[] } {
  const { rules, sources, errors, foreignFields } = parseTenant(object);
  const standaloneErrors = besideCapsule
    ? []
    : [
        ...foreignFields,
        ...validateTopLevelFields(object),
        ...getUnenforcedFieldErrors(object),
        ...validateNamespaceLabels(object, policy.tenantLabel),
      ];
  const warnings: ValidationWarning[] = [];
  if (validateLabelValue(asString(asObject(asObject(object).metadata).name), []).length > 0) {
    warnings.push({ text: "metadata.name is too long for a label value, so no namespace can belong to this Tenant" });
  }
  const custom = validateCustomBlocks(
    policy,
    errors.length > 0 ? {} : rules,
    (resource) => sources[resource]?.path ?? [],
  );
  warnings.push(...custom.warnings);
  const conflicts: FieldError[] = [];
  for (const [resource, source] of Object.entries(sources))
    errors.push(...getRuleUnicodeErrors(rules[resource as ClassResource] as Rule, source?.path ?? []));
  for (const kind of policy.classKinds) {
    const rule = rules[kind.resource];
    const source = sources[kind.resource];
    if (rule === undefined || source === undefined || rule.invalid) continue;
    const compiled = policy.compile(kind, rule, "Tenant");
    if (source.replaces) {
      warnings.push({ text: formatReplacedWarning(source.path, source.replaces.path, besideCapsule) });
      if (besideCapsule) conflicts.push(...getCapsuleDefaultErrors(compiled, source.replaces));
    }
    warnings.push(...getBlockWarnings(compiled, source.path, "Tenant"));
  }
  return { errors: [...errors, ...custom.errors, ...standaloneErrors, ...conflicts], warnings };
}

/** Capsule still writes the default from `spec` into objects, which are then evaluated against `inAnnotation`. */
function getCapsuleDefaultErrors(inAnnotation: CompiledRule, { rule, path }: ParsedRule): FieldError[] {
  if (rule.default === undefined || inAnnotation.source.enforcement !== "deny") return [];
  const { allowed, rule: reason } = inAnnotation.evaluate(rule.default);
  if (allowed || reason === "unknownClass") return [];
  const detail = `Capsule sets this default, and the annotation ${CLASSES_ANNOTATION} denies it: allow it there, or remove it here`;
  return [createFieldError("FieldValueInvalid", [...path, "default"], detail, rule.default)];
}

function formatReplacedWarning(path: Path, replaced: Path, besideCapsule: boolean): string {
  const advice = besideCapsule
    ? "Capsule still enforces the latter: remove it so that only Classgate enforces this kind"
    : "remove the latter, which has no effect";
  return `${formatFieldPath(path)} replaces ${formatFieldPath(replaced)}; ${advice}`;
}
