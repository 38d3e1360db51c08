// The types, limits and descriptions of a ClassDefinition's fields. The CRD is generated from them.
import * as z from "zod/mini";
import { MAX_NAME_LENGTH } from "../fields/names.ts";
import { createLazy, optional, optionalNonNull } from "../fields/shape.ts";
import { limits } from "../limits.ts";

function createTextSchema(maxLength: number, description: string): z.ZodMiniType {
  return z.string().check(z.minLength(1), z.maxLength(maxLength), z.describe(description));
}

function createResourceSchema(): z.ZodMiniType {
  return z.strictObject({
    group: z.string().check(z.describe('The API group, or "" for the core group.')),
    resource: createTextSchema(MAX_NAME_LENGTH, "The plural name in lower case, as in an RBAC rule."),
  });
}

export const getClassDefinitionSchema = createLazy((): z.ZodMiniType => {
  const reference = z.strictObject({
    resource: createResourceSchema().check(z.describe("The namespaced resource whose objects name a class.")),
    path: createTextSchema(
      limits.textLength,
      "The field with the name: fields, ['quoted keys'], and [] for list items.",
    ),
    when: optionalNonNull(
      z.strictObject({
        field: createTextSchema(MAX_NAME_LENGTH, "A string field beside the last field of the path."),
        equals: createTextSchema(MAX_NAME_LENGTH, "The value with which the reference applies."),
        default: optional(z.string().check(z.maxLength(MAX_NAME_LENGTH)), "Its value where it is absent or empty."),
      }),
      "If set, the field names a class only where this holds. It is tested for each list item.",
    ),
    defaultable: optional(z.boolean(), "If true, a new object that names no class gets the block's default here."),
    required: optionalNonNull(z.boolean(), "If true, an object that names no class and gets no default is denied."),
  });
  return z.strictObject({
    kind: createTextSchema(63, "The name of this kind of class in messages, events and metrics."),
    classResource: optionalNonNull(
      createResourceSchema(),
      "The cluster-scoped resource whose objects are the classes. Without it, a class is only a name.",
    ),
    clusterDefault: optional(
      z.string().check(z.maxLength(MAX_NAME_LENGTH)),
      "The name that Kubernetes fills in where an object has none.",
    ),
    references: z
      .array(reference)
      .check(z.maxLength(limits.references), z.describe("Each field in which objects name a class of this kind.")),
  });
});
