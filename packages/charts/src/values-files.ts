// A chart's values.yaml and values.schema.json, both from one schema.
import { isObject, type JsonObject } from "@classgate/policy";
import { dump } from "js-yaml";
import * as z from "zod";

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Returns the defaults of `schema` as YAML, with each description as a comment. */
export function formatDefaultsYaml(schema: z.ZodObject): string {
  return formatEntries(schema.parse({}), toJsonSchema(schema)).join("\n");
}

export function createValuesSchema(schema: z.ZodObject): JsonSchema {
  // Helm gives every dependency a section of the values, the library included.
  return toJsonSchema(schema.extend({ library: z.looseObject({}).optional() }));
}

function formatEntries(values: JsonObject, schema: JsonSchema): string[] {
  return Object.entries(values).map(([key, value]) => {
    const property = schema.properties?.[key] as JsonSchema;
    const comment = property.description ? `# ${property.description}\n` : "";
    const members = isObject(value) && property.properties ? formatEntries(value, property) : [];
    if (members.length === 0) return comment + dump({ [key]: value }, { noRefs: true, quotingType: '"' });
    return `${comment}${key}:\n${members.join("").replace(/^(?=.)/gm, "  ")}`;
  });
}

function toJsonSchema(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, {
    target: "draft-7",
    io: "input",
    override: ({ jsonSchema }) => {
      delete jsonSchema.default;
    },
  });
}
