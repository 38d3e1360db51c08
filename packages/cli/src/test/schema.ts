// The fields of a ClassTest. docs/classtest.schema.json is generated from them.
import { CUSTOM_CLASSES, classKinds } from "@classgate/policy";
import * as z from "zod/mini";

const withDescription = <T extends z.ZodMiniType>(schema: T, description: string): T =>
  schema.check(z.describe(description));
const text = z.string().check(z.minLength(1));
const className = z.nullable(z.string());

const defaultsSchema = z.strictObject({
  ...Object.fromEntries(classKinds.map(({ key }) => [key, z.optional(className)])),
  [CUSTOM_CLASSES]: z.optional(withDescription(z.record(z.string(), className), "By the name of the ClassDefinition.")),
});

const caseSchema = z
  .strictObject({
    name: withDescription(text, "The name in the output."),
    namespace: withDescription(
      z.strictObject({ name: text, labels: z.optional(z.record(z.string(), z.string())) }),
      "The namespace of the object. Its labels are added to those that it has in the policy files.",
    ),
    object: z.optional(withDescription(z.looseObject({ apiVersion: text, kind: text }), "The object to create.")),
    file: z.optional(withDescription(text, "Instead of object: a file of objects, relative to this file.")),
    at: z.optional(
      withDescription(z.iso.datetime({ offset: true }), "The time at which grants are evaluated. By default, now."),
    ),
    expect: z.strictObject({
      result: withDescription(z.enum(["allowed", "denied", "warned"]), "warned is a violation under warn or audit."),
      defaults: z.optional(
        withDescription(defaultsSchema, "The default that the object gets for each kind, or null for none."),
      ),
    }),
  })
  .check(
    z.refine(({ object, file }) => (object === undefined) !== (file === undefined), "set either object or file"),
    z.meta({ oneOf: [{ required: ["object"] }, { required: ["file"] }] }),
  );

export const classTestSchema = z
  .strictObject({
    apiVersion: z.literal("classgate.dev/v1alpha1"),
    kind: z.literal("ClassTest"),
    metadata: z.optional(z.looseObject({})),
    policy: withDescription(
      z.array(text).check(z.minLength(1)),
      "Files or directories of the policy, relative to this file.",
    ),
    cases: z.array(caseSchema).check(z.minLength(1)),
  })
  .check(z.meta({ title: "ClassTest", description: "Cases with expected results, for `classgate test`." }));

export type TestCase = z.output<typeof caseSchema>;

export function generateClassTestSchema(): string {
  return `${JSON.stringify(z.toJSONSchema(classTestSchema), null, 2)}\n`;
}
