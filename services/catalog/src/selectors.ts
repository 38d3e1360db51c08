// The two selectors of a list or watch, in the syntax of kubectl's -l and --field-selector.
import {
  type LabelRequirement,
  type Labels,
  matchesLabelSelector,
  quote,
  validateLabelSelector,
} from "@classgate/policy";
import { StatusError } from "./status.ts";

export type ClassFilter = (item: { name: string; labels: Labels }) => boolean;

const MAX_SELECTOR_LENGTH = 4096;
const KEY = "[^ !=<>(),]+";
const PRESENCE = new RegExp(`^(!?) ?(${KEY})$`);
const COMPARISON = new RegExp(`^(${KEY}) ?(==?|!=|<|>) ?([^ ]*)$`);
const SET = new RegExp(`^(${KEY}) (in|notin) ?\\(([^()]*)\\)$`);
const INTEGER = /^[+-]?\d+$/;

/** Throws a 400 for a selector that the API server would reject. */
export function parseFilter(labelSelector = "", fieldSelector = ""): ClassFilter {
  const filters = [
    ...splitTerms(labelSelector).map(parseLabelFilter),
    ...splitTerms(fieldSelector).map(parseFieldFilter),
  ];
  return (item) => filters.every((filter) => filter(item));
}

/** Splits at the commas that are not inside parentheses. */
function splitTerms(selector: string): string[] {
  if (selector.length > MAX_SELECTOR_LENGTH) {
    throw new StatusError(400, `a selector may have ${MAX_SELECTOR_LENGTH} characters at most`);
  }
  const text = selector.replace(/\s+/g, " ").trim();
  return text === "" ? [] : text.split(/,(?![^()]*\))/).map((term) => term.trim());
}

function parseLabelFilter(term: string): ClassFilter {
  const requirement = parseRequirement(term);
  const selector = { matchExpressions: requirement ? [requirement] : [] };
  const problem = requirement ? validateLabelSelector(selector, [])[0]?.message : "it is not a requirement";
  if (problem) throw new StatusError(400, `cannot parse ${quote(term)} in the label selector: ${problem}`);
  const [, key = "", operator, bound = ""] = COMPARISON.exec(term) ?? [];
  if (operator !== "<" && operator !== ">") return ({ labels }) => matchesLabelSelector(selector, labels);
  if (!INTEGER.test(bound)) throw new StatusError(400, `${quote(term)} in the label selector needs an integer`);
  return ({ labels }) => {
    const value = labels[key] ?? "";
    return INTEGER.test(value) && (operator === "<" ? BigInt(value) < BigInt(bound) : BigInt(value) > BigInt(bound));
  };
}

function parseRequirement(term: string): LabelRequirement | undefined {
  const [, negated, present] = PRESENCE.exec(term) ?? [];
  if (present) return { key: present, operator: negated ? "DoesNotExist" : "Exists" };
  const [, key, operator, values = ""] = SET.exec(term) ?? COMPARISON.exec(term) ?? [];
  if (!key) return undefined;
  return {
    key,
    operator: operator === "notin" || operator === "!=" ? "NotIn" : "In",
    values: values.split(",").map((value) => value.trim()),
  };
}

function parseFieldFilter(term: string): ClassFilter {
  const [, field, operator, value] = /^metadata\.(name|namespace)(==?|!=)(.*)$/.exec(term) ?? [];
  if (!field) throw new StatusError(400, `cannot select by ${quote(term)}: classes are selected by metadata.name`);
  return ({ name }) => ((field === "name" ? name : "") === value) !== (operator === "!=");
}
