// Warnings for settings in a block that are valid, but probably mistakes.

import type { ClassList } from "../class-list.ts";
import { formatFieldPath } from "../fields/path.ts";
import type { Path } from "../json.ts";
import type { ClassKind } from "../kinds/kind.ts";
import { priority, SYSTEM_CLASSES } from "../kinds/priority.ts";
import { quote } from "../text.ts";
import type { CompiledRule, RuleOwnerKind } from "./compiled-rule.ts";
import type { ValidationWarning } from "./validation.ts";

export function getBlockWarnings(rule: CompiledRule, path: Path, ownerKind: RuleOwnerKind): ValidationWarning[] {
  const blockField = formatFieldPath(path);
  return [
    ...getEmptyMatcherWarnings(rule, blockField),
    ...getDefaultWarnings(rule, blockField),
    ...getIneffectiveNameWarnings(rule, blockField),
    ...getSystemClassWarnings(rule, blockField, ownerKind),
  ];
}

export function getMissingClassWarnings(
  kind: ClassKind,
  classes: ClassList,
  names: readonly string[],
  path: Path,
): ValidationWarning[] {
  if (kind.nameOnly) return [];
  return names
    .filter((name) => name !== "" && !name.includes("*") && !classes.get(name))
    .map((name) => ({
      text: `${formatFieldPath(path)}: ${kind.kind} ${quote(name)} does not exist`,
      missing: { list: kind.resource },
    }));
}

function getEmptyMatcherWarnings({ kind, source }: CompiledRule, blockField: string): ValidationWarning[] {
  const matchesNothing = source.allowed?.length === 0 && !source.allowedRegex && !source.selector;
  const hasOtherFields = source.maxValue !== undefined || source.denied || source.deniedRegex;
  // An empty list alone is a plain way to allow no class. Beside a limit, it may be meant as "any class".
  return matchesNothing && hasOtherFields
    ? [{ text: `${blockField}: its list of allowed names is empty, so it allows no ${kind.kind} but its defaults` }]
    : [];
}

function getDefaultWarnings(rule: CompiledRule, blockField: string): ValidationWarning[] {
  const { kind, classes, source } = rule;
  if (kind.nameOnly) return [];
  return Array.from(rule.listDefaults()).flatMap(({ name, rule: field }): ValidationWarning[] => {
    const prefix = `${blockField}.${field}: ${kind.kind} ${quote(name)}`;
    const entry = classes.get(name);
    if (entry === undefined) {
      const deniesPods = kind.derivedFields && source.enforcement === "deny";
      const effect = deniesPods ? "; pods that need this default are denied until it does" : "";
      return [{ text: `${prefix} does not exist${effect}`, missing: { list: kind.resource } }];
    }
    if (entry.replacedBy) return [{ text: `${prefix} is being retired, in favour of ${quote(entry.replacedBy)}` }];
    const limit = rule.findExceededLimit(name)?.rule;
    return limit ? [{ text: `${prefix} violates the block's ${limit}, but is allowed because it is a default` }] : [];
  });
}

function getIneffectiveNameWarnings(rule: CompiledRule, blockField: string): ValidationWarning[] {
  return (rule.source.allowed ?? []).flatMap((name) => {
    if (name.includes("*"))
      return [{ text: `${blockField}.allowed: ${quote(name)} is treated as a name: put patterns in allowedRegex` }];
    const { allowed, rule: reason } = rule.evaluate(name);
    if (allowed || reason === "unknownClass" || reason === "closedClass") return [];
    return [
      {
        text: `${blockField}.allowed: ${rule.kind.kind} ${quote(name)} is not allowed, because of the block's ${reason}`,
      },
    ];
  });
}

function getSystemClassWarnings(rule: CompiledRule, blockField: string, ownerKind: RuleOwnerKind): ValidationWarning[] {
  if (rule.kind !== priority) return [];
  const pods = ownerKind === "Tenant" ? "the tenant's pods" : "pods in the selected namespaces";
  return SYSTEM_CLASSES.filter((system) => {
    const { allowed, rule: reason } = rule.evaluate(system.name, system);
    // A policy that only denies other names or only sets defaults leaves the system classes to the other rules.
    return allowed && (ownerKind === "Tenant" || (reason !== "notDenied" && reason !== "unrestricted"));
  }).map(({ name }) => ({
    text: `${blockField} admits PriorityClass ${quote(name)}, with which ${pods} can preempt any others`,
  }));
}
