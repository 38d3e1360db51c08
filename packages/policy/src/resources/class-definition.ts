import { type DefinitionSpec, parseClassDefinition } from "../class-definition/parse.ts";
import type { FieldError } from "../fields/error.ts";
import { isObject } from "../json.ts";
import { CLASSGATE_API, getSpecPart, toSpecEntry } from "./class-policy.ts";
import type { ObjectIdentity, PolicyResource } from "./resource.ts";

export interface ClassDefinitionEntry extends ObjectIdentity, DefinitionSpec {
  /** Why the blocks of the stored definition's kind are deny-all. Empty for a valid one. */
  problems: readonly FieldError[];
}

export const classDefinitions: PolicyResource<"classdefinitions", ClassDefinitionEntry> = {
  ...CLASSGATE_API,
  resource: "classdefinitions",
  kind: "ClassDefinition",
  getRelevantPart: (object) => getSpecPart("ClassDefinition", object),
  toEntry: (part) => toSpecEntry(part, parseClassDefinition(part)),
  isEntry: ({ kind, references, problems }) =>
    typeof kind === "string" &&
    Array.isArray(problems) &&
    Array.isArray(references) &&
    references.every((each) => isObject(each) && isObject(each.resource) && Array.isArray(each.path)),
};
