// The types, limits and descriptions of a ClassPolicy's fields. The CRD is generated from them.

import * as z from "zod/mini";
import { createLazy, optional, optionalNonNull } from "../fields/shape.ts";
import { classKinds } from "../kinds/table.ts";
import { limits } from "../limits.ts";
import { createBlockSchema, createCustomBlocksShape, createNamespaceSelectorSchema } from "../rules/schema.ts";
import { createLabelSelectorShape } from "../selector.ts";

export const getClassPolicySchema = createLazy(
  (): z.ZodMiniType =>
    z.strictObject({
      namespaceSelector: createNamespaceSelectorSchema(),
      tenantSelector: optionalNonNull(
        z.strictObject(createLabelSelectorShape("a Tenant")),
        "If set, it applies only where the namespace has a Tenant with these labels.",
      ),
      fallback: optional(
        z.boolean(),
        "If true, each block is replaced by a Tenant's block of its kind that has enforcement deny and is more than a deny list.",
      ),
      weight: optional(
        z.int32(),
        "Among policies, the default comes from the highest weight, and then the first name.",
      ),
      contact: optional(z.string().check(z.maxLength(limits.textLength)), "Appended to each of its denial messages."),
      ...Object.fromEntries(
        classKinds.map((kind) => [
          kind.key,
          optionalNonNull(createBlockSchema(kind), `Which ${kind.kind} names may be used. Absent, any; empty, none.`),
        ]),
      ),
      ...createCustomBlocksShape(),
    }),
);
