// The types, limits and descriptions of a Tenant's fields. The CRD is generated from them.
import * as z from "zod/mini";
import { createLazy, optional, optionalNonNull } from "../fields/shape.ts";
import { classKinds } from "../kinds/table.ts";
import { limits } from "../limits.ts";
import { createBlockSchema, createCustomBlocksShape, createUncheckedShape, type Shape } from "../rules/schema.ts";
import { UNENFORCED_INGRESS_FIELDS, UNENFORCED_OWNER_FIELDS, UNENFORCED_SPEC_FIELDS } from "./capsule.ts";

export const OWNER_KINDS = ["User", "Group", "ServiceAccount"] as const;

function createBlocksShape(siblings: Readonly<Record<string, Shape>>): Shape {
  const shape: Shape = {};
  for (const kind of classKinds) {
    const block = createBlockSchema(kind);
    const purpose = `Which ${kind.kind} names the tenant may use. Absent, any name is allowed; empty, none is.`;
    for (const path of kind.tenantPaths) {
      const [key = "", child] = path;
      const description =
        path === kind.tenantPaths[0] ? purpose : `An older alias of ${kind.tenantPaths[0].join(".")}.`;
      const field = optionalNonNull(block, description);
      shape[key] = child
        ? optionalNonNull(
            z.strictObject({ [child]: field, ...siblings[key] }),
            `Contains the ${kind.kind} rule, in ${child}.`,
          )
        : field;
    }
  }
  return { ...shape, ...createCustomBlocksShape() };
}

export const getTenantSpecSchema = createLazy((): z.ZodMiniType => {
  const owner = z.strictObject({
    kind: z.enum(OWNER_KINDS).check(z.describe("User, Group or ServiceAccount.")),
    name: z.string().check(z.minLength(1), z.describe("For a ServiceAccount, system:serviceaccount:NAMESPACE:NAME.")),
    clusterRoles: optionalNonNull(
      z.array(z.string()),
      "With self-service on, the roles bound in the tenant's namespaces.",
    ),
    ...createUncheckedShape(UNENFORCED_OWNER_FIELDS),
  });
  const labels = optional(z.record(z.string(), z.string()), "With self-service on, the labels of each new namespace.");
  const additionalMetadata = optional(z.strictObject({ labels }), "Metadata for the namespaces that owners create.");
  return z.strictObject({
    owners: optional(
      z.array(owner).check(z.maxLength(limits.owners)),
      "Who may list the tenant's classes and, with self-service on, create its namespaces.",
    ),
    owner: optional(owner, "An older alias of owners, for one owner."),
    forceTenantPrefix: optionalNonNull(z.boolean(), "If true, owners must start their namespaces' names with TENANT-."),
    ...createBlocksShape({ ingressOptions: createUncheckedShape(UNENFORCED_INGRESS_FIELDS) }),
    ...createUncheckedShape(UNENFORCED_SPEC_FIELDS),
    // Only for the CRD: `parseTenant` omits this field, and `validateNamespaceLabels` checks it.
    namespaceOptions: optional(z.strictObject({ additionalMetadata }), "Options for the tenant's namespaces."),
  });
});

export const getAnnotationSchema = createLazy((): z.ZodMiniType => z.strictObject(createBlocksShape({})));
