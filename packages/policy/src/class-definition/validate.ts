import { createFieldError, type FieldError } from "../fields/error.ts";
import type { GroupResource } from "../governed.ts";
import { asObject, asString } from "../json.ts";
import { toCustomResource } from "../kinds/custom.ts";
import type { PolicyStore } from "../policy-store.ts";
import { describeBlockOwners } from "../rules/owners.ts";
import type { ValidationWarning } from "../rules/validation.ts";
import { quote } from "../text.ts";
import { createScopeError } from "./api-resources.ts";
import { type DefinitionSpec, parseClassDefinition } from "./parse.ts";

/** Returns the errors and warnings for the ClassDefinition `object`. */
export function validateClassDefinition(
  object: unknown,
  policy: PolicyStore,
): { errors: FieldError[]; warnings: ValidationWarning[] } {
  const { spec, errors } = parseClassDefinition(object);
  const name = asString(asObject(asObject(object).metadata).name);
  // Findings, events and metrics identify a kind by this name.
  const namesake = policy.list("classdefinitions").find((other) => other.name !== name && other.kind === spec.kind);
  if (namesake) {
    const detail = `ClassDefinition ${quote(namesake.name)} has that kind: choose another, such as one with a prefix`;
    errors.push(createFieldError("FieldValueDuplicate", ["spec", "kind"], detail, spec.kind));
  }
  if (errors.length > 0 || spec.classResource) return { errors, warnings: [] };
  const selecting = describeBlockOwners(policy, toCustomResource(name), ({ selector }) => selector !== undefined);
  const text = `spec.classResource is not set, so the class selector of ${selecting} matches nothing`;
  return { errors, warnings: selecting ? [{ text }] : [] };
}

/** Returns each resource that `spec` names. */
export function listDefinitionResources({ classResource, references }: DefinitionSpec): GroupResource[] {
  return [...(classResource ? [classResource] : []), ...references.map(({ resource }) => resource)];
}

/** Returns an error for each resource of `spec` with the wrong scope. `isNamespaced` is undefined for an unknown one. */
export function getScopeErrors(
  { classResource, references }: DefinitionSpec,
  isNamespaced: (api: GroupResource) => boolean | undefined,
): FieldError[] {
  return [
    ...(classResource && isNamespaced(classResource)
      ? [createScopeError(classResource, ["spec", "classResource"], true)]
      : []),
    ...references.flatMap(({ resource }, index) =>
      isNamespaced(resource) === false
        ? createScopeError(resource, ["spec", "references", index, "resource"], false)
        : [],
    ),
  ];
}
