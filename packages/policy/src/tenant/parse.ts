import { load } from "js-yaml";
import { createFieldError, type FieldError } from "../fields/error.ts";
import { asObject, type Path } from "../json.ts";
import { listDocumentKinds } from "../kinds/custom.ts";
import type { ClassResource } from "../kinds/kind.ts";
import { priority } from "../kinds/priority.ts";
import { createInvalidDocument, getShapeErrorsAt, parseDocument, type RuleDocument } from "../rules/document.ts";
import type { ParsedRule } from "../rules/read-block.ts";
import type { Rule } from "../rules/rule.ts";
import { escapeUnprintable } from "../text.ts";
import { omitUnenforcedFields } from "./capsule.ts";
import { type Owner, readOwners } from "./owners.ts";
import { CLASSES_ANNOTATION, findRule, mergePriorityAnnotations } from "./rules.ts";
import { getAnnotationSchema, getTenantSpecSchema } from "./schema.ts";

export interface ParsedTenant {
  owners: Owner[];
  forceTenantPrefix: boolean;
  rules: Partial<Record<ClassResource, Rule>>;
  /** The path of each rule, and the block that it replaces. */
  sources: Partial<Record<ClassResource, { path: Path; replaces: ParsedRule | undefined }>>;
  errors: FieldError[];
  /** Unknown fields outside every block. Beside Capsule they may be Capsule's own. */
  foreignFields: FieldError[];
}

/** Returns the canonical form of the Tenant `object`, of any API version, and every error. */
export function parseTenant(object: unknown): ParsedTenant {
  const annotations = asObject(asObject(asObject(object).metadata).annotations);
  const spec = parseDocument(getTenantSpecSchema(), omitUnenforcedFields(asObject(object).spec), ["spec"]);
  const annotation = readAnnotation(annotations[CLASSES_ANNOTATION]);
  const { owners, errors: ownerErrors } = readOwners(spec);

  const rules: ParsedTenant["rules"] = {};
  const sources: ParsedTenant["sources"] = {};
  const ruleErrors = listDocumentKinds(spec.content, annotation?.content ?? {}).flatMap((kind) => {
    const inSpec =
      kind === priority ? mergePriorityAnnotations(findRule(kind, spec), annotations) : findRule(kind, spec);
    const inAnnotation = annotation && findRule(kind, annotation);
    const effective = inAnnotation ?? inSpec;
    if (effective === undefined) return [];
    rules[kind.resource] = effective.rule;
    sources[kind.resource] = { path: effective.path, replaces: inAnnotation && inSpec };
    return [...(inSpec?.errors ?? []), ...(inAnnotation?.errors ?? [])];
  });

  const errors = new Set([...ruleErrors, ...(annotation?.shapeErrors ?? []).map(({ error }) => error), ...ownerErrors]);
  const foreignFields: FieldError[] = [];
  for (const { error, unknownField } of spec.shapeErrors) {
    if (unknownField === "foreign" && !errors.has(error)) foreignFields.push(error);
    else errors.add(error);
  }
  const forceTenantPrefix = spec.content.forceTenantPrefix === true;
  return { owners, forceTenantPrefix, rules, sources, errors: [...errors], foreignFields };
}

function readAnnotation(text: unknown): RuleDocument | undefined {
  if (text === undefined || text === null) return undefined;
  const root = ["metadata", "annotations", CLASSES_ANNOTATION];
  if (typeof text !== "string")
    return createInvalidDocument(root, createFieldError("FieldValueTypeInvalid", root, "must be a string"));
  let value: unknown;
  try {
    value = load(text);
  } catch (error) {
    const cause = escapeUnprintable(
      (error as Error).message
        .replace(/\n.*/s, "")
        .replace(/\((\d+):(\d+)\)$/, "at line $1, column $2")
        .slice(0, 200),
    );
    return createInvalidDocument(root, createFieldError("FieldValueInvalid", root, `must be YAML or JSON: ${cause}`));
  }
  const document = parseDocument(getAnnotationSchema(), value ?? {}, root);
  // A shape error outside every block may refer to any kind.
  const inBlocks = new Set(
    listDocumentKinds(document.content).flatMap((kind) =>
      kind.tenantPaths.flatMap((path) => getShapeErrorsAt(document, path)),
    ),
  );
  return {
    ...document,
    shapeErrors: document.shapeErrors.map((shapeError) =>
      inBlocks.has(shapeError) ? shapeError : { ...shapeError, path: root },
    ),
  };
}
