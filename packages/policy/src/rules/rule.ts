import * as z from "zod/mini";
import { createLazy } from "../fields/shape.ts";
import { ANY_CUSTOM_RESOURCE, getDefinitionName } from "../kinds/custom.ts";
import type { ClassResource } from "../kinds/kind.ts";
import { getRegexError } from "../regex.ts";
import { getCanonicalSelectorSchema, type LabelSelector } from "../selector.ts";

export const ENFORCEMENTS = ["deny", "warn", "audit"] as const;
export type Enforcement = (typeof ENFORCEMENTS)[number];

/** One kind's block in canonical form: no aliases, and no empty parts other than `allowed`. */
export interface Rule {
  /** Empty only if the block has matchers and all of them are empty. It then matches no name. */
  allowed?: readonly string[];
  allowedRegex?: string;
  selector?: LabelSelector;
  denied?: readonly string[];
  deniedRegex?: string;
  default?: string;
  defaults?: readonly { value: string; namespaceSelector?: LabelSelector }[];
  replaceClusterDefault?: true;
  maxValue?: number;
  allowPreemption?: false;
  denyTemplates?: true;
  enforcement: Enforcement;
  /** Set if the stored block cannot be used. Such a rule allows no class. */
  invalid?: {
    reason: string;
    /** Whether the block sets defaults. Objects that would have got one are then denied too. */
    hasDefault: boolean;
  };
}

export type Rules = Readonly<Partial<Record<ClassResource, Rule>>>;

/** Returns the rule for the classes of `resource` in `rules`. */
export function findStoredRule(rules: Rules, resource: ClassResource): Rule | undefined {
  return rules[resource] ?? (getDefinitionName(resource) === undefined ? undefined : rules[ANY_CUSTOM_RESOURCE]);
}

/** Returns the names in `default` and `defaults`, with duplicates. */
export function listDefaultNames({ default: fallback, defaults = [] }: Rule): string[] {
  return [...(fallback === undefined ? [] : [fallback]), ...defaults.map(({ value }) => value)];
}

/** Returns the names that `rule` allows, denies or sets as a default, with duplicates. */
export function listRuleNames(rule: Rule | undefined): string[] {
  return rule ? [...(rule.allowed ?? []), ...(rule.denied ?? []), ...listDefaultNames(rule)] : [];
}

export const getRuleSchema = createLazy(() => {
  const names = z.optional(z.array(z.string()));
  const text = z.optional(z.string());
  const selector = z.optional(getCanonicalSelectorSchema());
  return z.strictObject({
    allowed: names,
    allowedRegex: text,
    selector,
    denied: names,
    deniedRegex: text,
    default: text,
    defaults: z.optional(z.array(z.strictObject({ value: z.string(), namespaceSelector: selector }))),
    replaceClusterDefault: z.optional(z.literal(true)),
    maxValue: z.optional(z.number()),
    allowPreemption: z.optional(z.literal(false)),
    denyTemplates: z.optional(z.literal(true)),
    enforcement: z.enum(ENFORCEMENTS),
    invalid: z.optional(z.object({ reason: z.string(), hasDefault: z.boolean() })),
  } satisfies Record<keyof Rule, z.ZodMiniType>);
});

/** True if a name must match the rule's list, regex or selector, unless it is a default. */
export function hasMatchers({ allowed, allowedRegex, selector }: Rule): boolean {
  return (allowed ?? allowedRegex ?? selector) !== undefined;
}

/** Returns a rule that allows nothing. It keeps the enforcement of `block`, so an error under `audit` denies nothing. */
export function createDenyAllRule(block: Partial<Record<keyof Rule, unknown>>, reason: string): Rule {
  const hasDefault =
    Boolean(block.default) ||
    (Array.isArray(block.defaults) && block.defaults.length > 0) ||
    (block.invalid as Rule["invalid"])?.hasDefault === true;
  const deniesTemplates = block.denyTemplates !== undefined && block.denyTemplates !== false;
  return {
    ...(deniesTemplates && { denyTemplates: true }),
    enforcement: getEnforcement(block),
    invalid: { reason, hasDefault },
  };
}

export function getEnforcement(block: { enforcement?: unknown }): Enforcement {
  return ENFORCEMENTS.find((enforcement) => enforcement === block.enforcement) ?? "deny";
}

/** Returns `rule`, or a deny-all rule if it is from a later release. Ignoring an unknown field could widen access. */
export function toSupportedRule(rule: Rule): Rule {
  const isSupported =
    z.safeParse(getRuleSchema(), rule).success && !(rule.deniedRegex && getRegexError(rule.deniedRegex));
  return isSupported ? rule : createDenyAllRule(rule, "it has a field that this release of Classgate cannot read");
}
