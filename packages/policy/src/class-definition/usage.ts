// Relates ClassDefinitions to the Tenants, policies and grants that name them.

import { createFieldError, type FieldError } from "../fields/error.ts";
import { formatFieldPath } from "../fields/path.ts";
import type { Path } from "../json.ts";
import { CUSTOM_CLASSES, getDefinitionName, toCustomResource } from "../kinds/custom.ts";
import type { ClassResource } from "../kinds/kind.ts";
import type { PolicyStore } from "../policy-store.ts";
import { describeBlockOwners } from "../rules/owners.ts";
import type { Rules } from "../rules/rule.ts";
import type { ValidationWarning } from "../rules/validation.ts";
import { quote } from "../text.ts";

const DEFINITION_LIST = { list: "classdefinitions" } as const;

/** Returns the reason to deny the deletion of the definition `name`, if a block names it. */
export function getDefinitionDeletionDenial(policy: PolicyStore, name: string): string | undefined {
  const users = describeBlockOwners(policy, toCustomResource(name));
  if (users === "") return undefined;
  return `ClassDefinition ${quote(name)} is used by ${users}. Remove ${CUSTOM_CLASSES}.${name} from each first.`;
}

/** Returns the names of the definitions that the blocks or granted classes of `entry` need, and that do not exist. */
export function listMissingDefinitions(policy: PolicyStore, entry: { rules: object } | { classes: object }): string[] {
  return Object.keys("rules" in entry ? entry.rules : entry.classes).flatMap((resource) => {
    const name = getDefinitionName(resource);
    return name && !policy.get("classdefinitions", name) ? name : [];
  });
}

type BlockPathGetter = (resource: ClassResource, name: string) => Path;

const getSpecPath: BlockPathGetter = (_resource, name) => ["spec", CUSTOM_CLASSES, name];

export function getMissingDefinitionWarnings(
  policy: PolicyStore,
  entry: Parameters<typeof listMissingDefinitions>[1],
  getPath = getSpecPath,
): ValidationWarning[] {
  return listMissingDefinitions(policy, entry).map((name) => ({
    text: `${formatFieldPath(getPath(toCustomResource(name), name))}: ClassDefinition ${quote(name)} does not exist, so this has no effect`,
    missing: DEFINITION_LIST,
  }));
}

/** Checks the custom blocks in `rules` against their definitions, which parsing cannot see. */
export function validateCustomBlocks(
  policy: PolicyStore,
  rules: Rules,
  getPath = getSpecPath,
): { errors: FieldError[]; warnings: ValidationWarning[] } {
  const errors: FieldError[] = [];
  const warnings = getMissingDefinitionWarnings(policy, { rules }, getPath);
  for (const { name, classResource, references } of policy.list("classdefinitions")) {
    const resource = toCustomResource(name);
    const rule = rules[resource];
    if (rule === undefined) continue;
    const path = getPath(resource, name);
    const addWarning = (text: string): number =>
      warnings.push({
        text: `${formatFieldPath(path)}: ClassDefinition ${quote(name)} ${text}`,
        missing: DEFINITION_LIST,
      });
    if (rule.selector && !classResource) {
      errors.push(
        createFieldError("FieldValueForbidden", path, "a selector needs spec.classResource in the definition"),
      );
      addWarning("has no classResource");
    }
    if ((rule.default ?? rule.defaults) && !references.some(({ defaultable }) => defaultable))
      addWarning("has no defaultable reference, so no object gets this default");
  }
  return { errors, warnings };
}
