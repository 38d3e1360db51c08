// The types, limits and descriptions of a ClassGrant's fields. The CRD is generated from them.

import * as z from "zod/mini";
import { createLazy, optional, optionalNonNull } from "../fields/shape.ts";
import { CUSTOM_CLASSES } from "../kinds/custom.ts";
import { classKinds } from "../kinds/table.ts";
import { limits } from "../limits.ts";
import { createCustomClassesSchema, createNameListSchema } from "../rules/schema.ts";
import { createLabelSelectorShape } from "../selector.ts";

export const getClassGrantSchema = createLazy(
  (): z.ZodMiniType =>
    z.strictObject({
      namespaces: optionalNonNull(
        createNameListSchema(),
        "The namespaces in which it applies. With tenants or namespaceSelector too, all must match.",
      ),
      tenants: optionalNonNull(createNameListSchema(), "The Tenants in whose namespaces it applies."),
      namespaceSelector: optionalNonNull(
        z.strictObject(createLabelSelectorShape("a namespace")),
        "The labels of the namespaces in which it applies. It must not be empty. Its keys become guarded labels.",
      ),
      serviceAccounts: optionalNonNull(
        createNameListSchema(),
        "If set, it applies only to pods and templates that run as one of these.",
      ),
      ...Object.fromEntries(
        classKinds.map(({ key, kind }) => [
          key,
          optional(createNameListSchema(), `${kind} names that are allowed regardless of any block.`),
        ]),
      ),
      [CUSTOM_CLASSES]: optional(
        createCustomClassesSchema(createNameListSchema()),
        "Names that are allowed regardless of any block, by the name of their ClassDefinition.",
      ),
      expires: optionalNonNull(z.string(), "From this time on it grants nothing. Such as 2027-03-01T00:00:00Z."),
      reason: z.string().check(z.minLength(1), z.maxLength(limits.textLength), z.describe("Why it was granted.")),
    }),
);
