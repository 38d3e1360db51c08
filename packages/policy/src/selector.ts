import * as z from "zod/mini";
import { compareStrings } from "./compare.ts";
import { createFieldError, type FieldError } from "./fields/error.ts";
import { validateLabelValue, validateQualifiedName } from "./fields/names.ts";
import { createLazy, optional, optionalNonNull } from "./fields/shape.ts";
import {
  asList,
  asObject,
  asString,
  asStringMap,
  hasMoreValuesThan,
  isObject,
  type JsonObject,
  type Path,
} from "./json.ts";
import { limits } from "./limits.ts";

export type Labels = Readonly<Record<string, string>>;

export interface LabelRequirement {
  key: string;
  operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
  values?: readonly string[];
}

export interface LabelSelector {
  matchLabels?: Labels;
  matchExpressions?: readonly LabelRequirement[];
}

/** True if `labels` match every term, as in Kubernetes. An empty selector matches everything. */
export function matchesLabelSelector({ matchLabels, matchExpressions }: LabelSelector, labels: Labels): boolean {
  for (const key in matchLabels) if (labels[key] !== matchLabels[key]) return false;
  return (
    matchExpressions === undefined || matchExpressions.every((requirement) => matchesRequirement(requirement, labels))
  );
}

function matchesRequirement({ key, operator, values }: LabelRequirement, labels: Labels): boolean {
  const isPresent = Object.hasOwn(labels, key);
  if (operator === "Exists") return isPresent;
  if (operator === "DoesNotExist") return !isPresent;
  return (isPresent && values?.includes(labels[key] as string) === true) === (operator === "In");
}

/** Returns the strict schema of the result of `parseLabelSelector`. */
export const getCanonicalSelectorSchema = createLazy(() => {
  const operator = z.enum(["In", "NotIn", "Exists", "DoesNotExist"]);
  const requirement = z.strictObject({ key: z.string(), operator, values: z.optional(z.array(z.string())) });
  return z.strictObject({
    matchLabels: z.optional(z.record(z.string(), z.string())),
    matchExpressions: z.optional(z.array(requirement)),
  });
});

const getRequirementSchema = createLazy(() =>
  z.strictObject({
    key: optional(z.string(), "The label's key."),
    operator: optional(z.string(), "In, NotIn, Exists or DoesNotExist."),
    values: optional(z.array(z.string()), "The values for In and NotIn."),
  }),
);

/**
 * Returns the types of a selector's two fields. `validateLabelSelector` checks their values. `allowNull` is for the
 * resources of other products, in which a null field is an absent one.
 */
export function createLabelSelectorShape(subject: string, { allowNull = false } = {}) {
  const toField = allowNull ? optional : optionalNonNull;
  return {
    matchLabels: toField(z.record(z.string(), z.string()), `Labels that ${subject} must all have.`),
    matchExpressions: toField(z.array(getRequirementSchema()), `Label requirements that ${subject} must all meet.`),
  };
}

/** Returns the errors in `selector`, in Kubernetes' order. `createLabelSelectorShape` covers wrong types. */
export function validateLabelSelector(selector: unknown, path: Path): FieldError[] {
  const { matchLabels, matchExpressions } = asObject(selector);
  return [
    ...validateLabels(matchLabels, [...path, "matchLabels"]),
    ...asList(matchExpressions).flatMap((requirement, index) =>
      isObject(requirement) ? validateRequirement(requirement, [...path, "matchExpressions", index]) : [],
    ),
  ];
}

export function validateLabels(labels: unknown, path: Path): FieldError[] {
  return Object.entries(asObject(labels)).flatMap(([key, value]) => [
    ...validateQualifiedName(key, path),
    ...validateLabelValue(asString(value), path),
  ]);
}

function validateRequirement({ key, operator, values }: JsonObject, path: Path): FieldError[] {
  const list = asList(values);
  return [
    ...validateOperator(asString(operator), list.length > 0, path),
    ...validateQualifiedName(asString(key), [...path, "key"]),
    ...list.flatMap((value, index) => validateLabelValue(asString(value), [...path, "values", index])),
  ];
}

function validateOperator(operator: string, hasValues: boolean, path: Path): FieldError[] {
  if (operator === "In" || operator === "NotIn") {
    return hasValues ? [] : [createFieldError("FieldValueRequired", [...path, "values"], `${operator} needs values`)];
  }
  if (operator === "Exists" || operator === "DoesNotExist") {
    return hasValues
      ? [createFieldError("FieldValueForbidden", [...path, "values"], `${operator} takes no values`)]
      : [];
  }
  return [
    createFieldError("FieldValueInvalid", [...path, "operator"], "must be In, NotIn, Exists or DoesNotExist", operator),
  ];
}

/** Returns the canonical form of the valid terms of `selector`. It matches at least what the author can have meant. */
export function parseValidTerms(selector: unknown): LabelSelector {
  if (hasMoreValuesThan(selector, limits.values)) return {};
  const { matchLabels, matchExpressions } = asObject(selector);
  const labels = Object.entries(asStringMap(matchLabels)).filter(
    ([key, value]) => validateLabels({ [key]: value }, []).length === 0,
  );
  const requirements = asList(matchExpressions).filter(
    (term) => z.safeParse(getRequirementSchema(), term).success && validateRequirement(asObject(term), []).length === 0,
  );
  return parseLabelSelector({ matchLabels: Object.fromEntries(labels), matchExpressions: requirements }) ?? {};
}

/** Returns the canonical form of a valid `selector`: sorted, with no empty parts. Undefined if it has no terms. */
export function parseLabelSelector(selector: unknown): LabelSelector | undefined {
  const { matchLabels, matchExpressions } = asObject(selector);
  const labels = Object.entries(asObject(matchLabels) as Labels).sort(([a], [b]) => compareStrings(a, b));
  const requirements = (asList(matchExpressions) as LabelRequirement[]).map(({ key, operator, values }) =>
    values?.length ? { key, operator, values } : { key, operator },
  );
  if (labels.length + requirements.length === 0) return undefined;
  return {
    ...(labels.length > 0 && { matchLabels: Object.fromEntries(labels) }),
    ...(requirements.length > 0 && { matchExpressions: requirements }),
  };
}
