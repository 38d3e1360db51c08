import type { FieldError } from "../fields/error.ts";
import { asObject, asString } from "../json.ts";
import { listDocumentKinds } from "../kinds/custom.ts";
import type { ClassResource } from "../kinds/kind.ts";
import { getBlockPath } from "../kinds/kind.ts";
import { getShapeErrorsAt, parseDocument } from "../rules/document.ts";
import { readBlock } from "../rules/read-block.ts";
import type { Rule, Rules } from "../rules/rule.ts";
import { type LabelSelector, parseValidTerms, validateLabelSelector } from "../selector.ts";
import { removeDefaults } from "./remove-defaults.ts";
import { getClassPolicySchema } from "./schema.ts";

export interface PolicySpec {
  /** Valid and canonical. Null only in what release 0.1.0 recorded for an invalid selector, which selected nothing. */
  namespaceSelector: LabelSelector | null;
  tenantSelector?: LabelSelector;
  /** Set if invalid terms were dropped from a selector, so that it may match too much. `rules` then has no defaults. */
  hasInvalidSelector?: true;
  fallback: boolean;
  weight: number;
  contact?: string;
  rules: Rules;
}

export const SELECTORS = ["namespaceSelector", "tenantSelector"];

/** Returns the canonical spec of the ClassPolicy `object`, and every error. */
export function parseClassPolicy(object: unknown): { spec: PolicySpec; errors: FieldError[] } {
  const rawSpec = asObject(object).spec;
  const document = parseDocument(getClassPolicySchema(), rawSpec, ["spec"]);
  const { content } = document;
  const hasValidShape = (field: string): boolean => getShapeErrorsAt(document, [field]).length === 0;
  const selectorErrors = SELECTORS.flatMap((field) => validateLabelSelector(content[field], ["spec", field]));
  const hasInvalidSelector = selectorErrors.length > 0 || !SELECTORS.every(hasValidShape);
  // Not from `content`, which is empty if the spec is over a limit.
  const { namespaceSelector, tenantSelector } = asObject(rawSpec);

  const errors = new Set([...document.shapeErrors.map(({ error }) => error), ...selectorErrors]);
  const rules: Partial<Record<ClassResource, Rule>> = {};
  for (const kind of listDocumentKinds(content)) {
    const parsed = readBlock(kind, document, getBlockPath(kind));
    const rule = parsed && (hasInvalidSelector ? removeDefaults(parsed.rule) : parsed.rule);
    if (rule) rules[kind.resource] = rule;
    for (const error of parsed?.errors ?? []) errors.add(error);
  }
  const contact = hasValidShape("contact") ? asString(content.contact).trim() : "";
  const spec: PolicySpec = {
    namespaceSelector: parseValidTerms(namespaceSelector),
    ...(tenantSelector !== undefined && { tenantSelector: parseValidTerms(tenantSelector) }),
    ...(hasInvalidSelector && { hasInvalidSelector }),
    fallback: content.fallback === true,
    weight: hasValidShape("weight") ? Number(content.weight ?? 0) + 0 : 0,
    ...(contact && { contact }),
    rules,
  };
  return { spec, errors: [...errors] };
}
