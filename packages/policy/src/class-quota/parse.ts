import { compareStrings } from "../compare.ts";
import { computeDigest } from "../digest.ts";
import { createFieldError, type FieldError } from "../fields/error.ts";
import { validateDnsSubdomain, validateQualifiedName } from "../fields/names.ts";
import { asList, asObject, isObject, type JsonObject, type Path } from "../json.ts";
import { parseQuantity, validateQuantity } from "../quantity.ts";
import { toSortedNames } from "../rules/block.ts";
import { parseDocument } from "../rules/document.ts";
import { type Enforcement, getEnforcement } from "../rules/rule.ts";
import { type LabelSelector, parseValidTerms, validateLabelSelector } from "../selector.ts";
import {
  formatResourceQuantity,
  isQuotaResource,
  QUOTA_KEYS,
  type QuotaKey,
  quotaKinds,
  RESOURCE_DESCRIPTIONS,
} from "./kinds.ts";
import { quotaLimits } from "./limits.ts";
import { getClassQuotaSchema } from "./schema.ts";

/** Selects classes. With neither `names` nor `minValue`, which only an invalid quota has, it selects all of its kind. */
export interface ClassMatcher {
  key: QuotaKey;
  names?: readonly string[];
  minValue?: number;
}

export interface QuotaItem extends ClassMatcher {
  /** A digest of the matcher, so that recorded usage stays valid when limits or other items change. */
  id: string;
  /** Quantities by resource name, such as `requests.cpu`. Empty in an invalid quota. */
  hard: Readonly<Record<string, string>>;
  overflowClass?: string;
}

export interface QuotaSpec {
  namespaceSelector: LabelSelector;
  groupBy?: string;
  enforcement: Enforcement;
  failurePolicy: "Fail" | "Ignore";
  /** In the order of `QUOTA_KEYS`, then of the spec. */
  items: readonly QuotaItem[];
}

/**
 * Returns the canonical spec of the ClassQuota `object`, and every error. The spec of an invalid quota selects at least
 * the namespaces and classes that its author can have meant, and admission lets nothing fit it.
 */
export function parseClassQuota(object: unknown): { spec: QuotaSpec; errors: FieldError[] } {
  const rawSpec = asObject(object).spec;
  const { content, shapeErrors } = parseDocument(getClassQuotaSchema(), rawSpec, ["spec"]);
  const { groupBy } = content;
  const groupErrors = typeof groupBy === "string" ? validateQualifiedName(groupBy, ["spec", "groupBy"]) : [];
  const errors = [
    ...shapeErrors.map(({ error }) => error),
    ...validateLabelSelector(content.namespaceSelector, ["spec", "namespaceSelector"]),
    ...groupErrors,
    ...QUOTA_KEYS.flatMap((key) => validateItems(key, content[key])),
  ];
  // Not from `content`, which is empty if the spec is over a limit.
  const fields = asObject(rawSpec);
  const items = QUOTA_KEYS.flatMap((key) => parseItems(key, fields[key], errors.length === 0));
  if (items.length === 0 && shapeErrors.length === 0) {
    const detail = "set a limit, as in priorityClasses: [{names: [gold], hard: {count: 20}}]";
    errors.push(createFieldError("FieldValueRequired", ["spec"], detail));
  }
  const spec: QuotaSpec = {
    namespaceSelector: parseValidTerms(fields.namespaceSelector),
    ...(typeof groupBy === "string" && groupErrors.length === 0 && { groupBy }),
    enforcement: getEnforcement(fields),
    failurePolicy: fields.failurePolicy === "Ignore" ? "Ignore" : "Fail",
    items,
  };
  return { spec, errors };
}

function parseItems(key: QuotaKey, value: unknown, isValid: boolean): QuotaItem[] {
  if (value === undefined) return [];
  const items = Array.isArray(value) && value.length <= quotaLimits.items ? value.map(asObject) : [{}];
  return items.map((item: JsonObject) => {
    const matcher = parseMatcher(key, item);
    const id = computeDigest(matcher).slice(0, 10);
    if (!isValid) return { id, ...matcher, hard: {} };
    const hard = Object.entries(asObject(item.hard))
      .sort(([a], [b]) => compareStrings(a, b))
      .map(([name, limit]) => [name, formatResourceQuantity(name, parseQuantity(limit) ?? 0n)]);
    const { overflowClass } = item;
    return {
      id,
      ...matcher,
      hard: Object.fromEntries(hard),
      ...(typeof overflowClass === "string" && { overflowClass }),
    };
  });
}

function parseMatcher(key: QuotaKey, { names, minValue }: JsonObject): ClassMatcher {
  const isName = (name: unknown): boolean => typeof name === "string" && validateDnsSubdomain(name, []).length === 0;
  const list = asList(names);
  if (minValue === undefined && list.length > 0 && list.length <= quotaLimits.names && list.every(isName))
    return { key, names: toSortedNames(list) };
  const hasMinValue = key === "priorityClasses" && names === undefined && Number.isSafeInteger(minValue);
  return hasMinValue ? { key, minValue: minValue as number } : { key };
}

function validateItems(key: QuotaKey, items: unknown): FieldError[] {
  const matchers = new Set<string>();
  return asList(items).flatMap((item, index) => {
    if (!isObject(item)) return [];
    const path = ["spec", key, index];
    const errors = validateMatcher(key, item, path);
    const matcher = JSON.stringify(parseMatcher(key, item));
    if (errors.length === 0 && matchers.has(matcher))
      errors.push(createFieldError("FieldValueDuplicate", path, "an earlier item has the same classes: merge the two"));
    matchers.add(matcher);
    return [...errors, ...validateHard(key, item.hard, [...path, "hard"]), ...validateOverflowClass(item, path)];
  });
}

function validateMatcher(key: QuotaKey, { names, minValue }: JsonObject, path: Path): FieldError[] {
  if (names !== undefined && minValue !== undefined)
    return [createFieldError("FieldValueForbidden", [...path, "minValue"], "set names or minValue, not both")];
  if (minValue === undefined && (names === undefined || (Array.isArray(names) && names.length === 0))) {
    const detail = `name at least one class${key === "priorityClasses" ? ", or set minValue" : ""}`;
    return [createFieldError("FieldValueRequired", [...path, "names"], detail)];
  }
  return asList(names).flatMap((name, index) =>
    typeof name === "string" ? validateDnsSubdomain(name, [...path, "names", index]) : [],
  );
}

function validateHard(key: QuotaKey, hard: unknown, path: Path): FieldError[] {
  if (!isObject(hard)) return [];
  const { consumer } = quotaKinds[key];
  const entries = Object.entries(hard);
  if (entries.length === 0) return [createFieldError("FieldValueRequired", path, "set a limit, such as count: 20")];
  if (entries.length > quotaLimits.resources)
    return [createFieldError("FieldValueTooMany", path, `at most ${quotaLimits.resources}`, entries.length)];
  return entries.flatMap(([name, limit]) => {
    if (!isQuotaResource(consumer, name))
      return [createFieldError("FieldValueNotSupported", path, `must be ${RESOURCE_DESCRIPTIONS[consumer]}`, name)];
    // The schema reports any other type.
    return typeof limit === "string" || typeof limit === "number" ? validateQuantity(limit, [...path, name]) : [];
  });
}

function validateOverflowClass({ names, overflowClass }: JsonObject, itemPath: Path): FieldError[] {
  if (typeof overflowClass !== "string") return [];
  const path = [...itemPath, "overflowClass"];
  return asList(names).includes(overflowClass)
    ? [createFieldError("FieldValueInvalid", path, "must not be one of this item's names", overflowClass)]
    : validateDnsSubdomain(overflowClass, path);
}
