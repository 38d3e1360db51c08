// The types, limits and descriptions of a ClassQuota's fields. The CRD is generated from them.

import * as z from "zod/mini";
import { createLazy, optional, optionalNonNull } from "../fields/shape.ts";
import { ENFORCEMENTS } from "../rules/rule.ts";
import { createNamespaceSelectorSchema } from "../rules/schema.ts";
import { QUOTA_KEYS, type QuotaKey, quotaKinds, RESOURCE_DESCRIPTIONS } from "./kinds.ts";
import { quotaLimits } from "./limits.ts";

function createItemSchema(key: QuotaKey): z.ZodMiniType {
  const { kind, consumer } = quotaKinds[key];
  return z.strictObject({
    names: optionalNonNull(
      z.array(z.string()).check(z.maxLength(quotaLimits.names)),
      `The ${kind.kind} names that share these limits.`,
    ),
    hard: z
      .record(z.string(), z.union([z.string(), z.number()]))
      .check(z.describe(`The limits of each group, by resource: ${RESOURCE_DESCRIPTIONS[consumer]}.`)),
    ...(key === "priorityClasses" && {
      minValue: optionalNonNull(z.int32(), "Instead of names: every pod whose priority is at least this."),
      overflowClass: optional(z.string(), "A pod that does not fit gets this PriorityClass instead of a denial."),
    }),
  });
}

export const getClassQuotaSchema = createLazy(
  (): z.ZodMiniType =>
    z.strictObject({
      namespaceSelector: createNamespaceSelectorSchema(),
      groupBy: optionalNonNull(
        z.string(),
        "A namespace label's key. Each of its values gets these limits. Without it, all namespaces share them.",
      ),
      enforcement: optional(
        z.enum(ENFORCEMENTS),
        "deny (the default) denies what exceeds a limit; warn allows it with a warning; audit only records it.",
      ),
      failurePolicy: optional(
        z.enum(["Fail", "Ignore"]),
        "When the quota cannot be checked, Fail (the default) denies an object, and Ignore admits it.",
      ),
      ...Object.fromEntries(
        QUOTA_KEYS.map((key) => [
          key,
          optionalNonNull(
            z.array(createItemSchema(key)).check(z.maxLength(quotaLimits.items)),
            `Limits by ${quotaKinds[key].kind.kind}. An object must fit every item that matches it.`,
          ),
        ]),
      ),
    }),
);
