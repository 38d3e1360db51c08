// The types, limits and descriptions of a block's fields. The CRDs are generated from them.

import * as z from "zod/mini";
import { DNS_LABEL, DNS_LABEL_RULE, MAX_NAME_LENGTH } from "../fields/names.ts";
import { optional, optionalNonNull } from "../fields/shape.ts";
import { CUSTOM_CLASSES, createCustomKind } from "../kinds/custom.ts";
import type { ClassKind } from "../kinds/kind.ts";
import { limits } from "../limits.ts";
import { regexLimits } from "../regex.ts";
import { createLabelSelectorShape } from "../selector.ts";
import { ENFORCEMENTS } from "./rule.ts";

export type Shape = Record<string, z.ZodMiniType>;

export function createNameListSchema(): z.ZodMiniType {
  return z.array(z.string().check(z.maxLength(MAX_NAME_LENGTH))).check(z.maxLength(limits.names));
}

function createDefaultsShape({ kind }: ClassKind): Shape {
  const entry = z.strictObject({
    value: z.string().check(z.minLength(1), z.describe(`The name of the ${kind}.`)),
    namespaceSelector: optionalNonNull(
      z.strictObject(createLabelSelectorShape("a namespace")),
      "The namespaces that get this default. Empty or absent, it matches all of them.",
    ),
  });
  return {
    default: optionalNonNull(z.string(), `The ${kind} for objects that choose none. This block always allows it.`),
    defaults: optionalNonNull(
      z.array(entry).check(z.maxLength(limits.defaults)),
      "Defaults by namespace. The first match wins, and `default` is the fallback. Each is allowed in every namespace.",
    ),
    replaceClusterDefault: optional(
      z.boolean(),
      "If true, the default also replaces the cluster-wide default where the author wrote that name.",
    ),
  };
}

function createLimitsShape(kind: ClassKind): Shape {
  const limitDescription =
    "It narrows the list, regex and selector; with none of them, every class within the limits is allowed.";
  const shape = {
    maxValue: optionalNonNull(z.int(), `The highest priority value allowed. ${limitDescription}`),
    allowPreemption: optionalNonNull(
      z.boolean(),
      `If false, only classes with preemptionPolicy Never are allowed. ${limitDescription}`,
    ),
  };
  return Object.fromEntries(kind.limits.map((limit) => [limit, shape[limit]]));
}

export function createBlockSchema(kind: ClassKind): z.ZodMiniType {
  const regex = z.string().check(z.maxLength(regexLimits.length));
  const flatSelector = optionalNonNull(z.record(z.string(), z.string()), "An older alias of matchLabels.");
  return z.strictObject({
    allowed: optional(createNameListSchema(), "Names that are allowed. An empty list allows none."),
    allowedRegex: optional(
      regex,
      "Names that match this RE2 expression are allowed. It is not anchored: write ^ and $ to match whole names.",
    ),
    denied: optionalNonNull(
      createNameListSchema(),
      "Names that this block denies, even if another of its fields allows them.",
    ),
    deniedRegex: optionalNonNull(regex, "This block denies names that match this RE2 expression. It is not anchored."),
    ...(!kind.nameOnly && {
      ...createLabelSelectorShape(`a ${kind.kind} allowed by selector`),
      selector: flatSelector,
      labelSelector: flatSelector,
    }),
    ...(kind.defaultedOn.length > 0 && createDefaultsShape(kind)),
    ...createLimitsShape(kind),
    denyTemplates: optionalNonNull(
      z.boolean(),
      "If true, a workload whose template violates this block is denied. Otherwise it only gets a warning.",
    ),
    enforcement: optional(
      z.enum(ENFORCEMENTS),
      "deny (the default) denies violations; warn allows them with a warning; audit only records, and applies no defaults.",
    ),
  });
}

/** Returns the schema of `customClasses`, a map from the names of definitions to `value`. */
export function createCustomClassesSchema(value: z.ZodMiniType): z.ZodMiniType {
  const isWithinLimit = (map: object): boolean => Object.keys(map).length <= limits.definitions;
  return z
    .record(z.string().check(z.regex(DNS_LABEL, DNS_LABEL_RULE)), value)
    .check(z.refine(isWithinLimit, `must have at most ${limits.definitions} keys`));
}

export function createCustomBlocksShape(): Shape {
  return {
    [CUSTOM_CLASSES]: optionalNonNull(
      createCustomClassesSchema(createBlockSchema(createCustomKind(""))),
      "Blocks for the kinds that ClassDefinitions add, by the name of the definition.",
    ),
  };
}

export function createUncheckedShape(keys: readonly string[]): Shape {
  return Object.fromEntries(keys.map((key) => [key, z.optional(z.unknown())]));
}

/** Returns the schema of the `namespaceSelector` of a ClassPolicy or a ClassQuota. */
export function createNamespaceSelectorSchema(): z.ZodMiniType {
  return z
    .strictObject(createLabelSelectorShape("a namespace"))
    .check(z.describe("The namespaces that it applies to. {} is every one that is not exempt or excluded."));
}
