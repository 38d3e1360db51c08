import { formatCode, formatCodeList, formatMarkdownTable, formatSubset } from "./markdown.ts";
import type { Schema } from "./schema.ts";

interface Crd {
  readonly group: string;
  readonly versions: readonly string[];
  readonly names: { readonly kind: string; readonly plural: string; readonly shortNames?: readonly string[] };
  readonly version: { readonly schema: { readonly openAPIV3Schema: Schema } };
}

interface Field {
  readonly path: string;
  readonly schema: Schema;
}

const INTRODUCTION = `This page lists every field of Classgate's resources, as \`kubectl explain\` does. All of them are cluster-scoped.
[Concepts](../concepts.md) explains how they work together. In a path, \`[]\` is a list item and \`*\` is a map key.`;

const BLOCK_INTRODUCTION = `A block is the rule for one kind of class in a Tenant or a ClassPolicy. The last column names the blocks of a
ClassPolicy, and a Tenant's blocks have the same fields.`;

/** Returns the Markdown sections of the resource reference, from the CRDs among `chartFiles`. */
export function formatCrdSections(chartFiles: ReadonlyMap<string, string>): string[] {
  const crds = [...chartFiles].filter(([path]) => path.includes("/crds/")).map(([, text]): Crd => JSON.parse(text));
  const links = crds.map(({ names: { kind } }) => `- [${kind}](#${kind.toLowerCase()})`);
  const policyFields = crds.filter(({ names }) => names.kind === "ClassPolicy").flatMap(listResourceFields);
  return [
    "# Resource reference",
    INTRODUCTION,
    [...links, "- [Block](#block)"].join("\n"),
    ...crds.flatMap(formatCrd),
    "## Block",
    BLOCK_INTRODUCTION,
    formatBlockTable(policyFields.filter(({ schema }) => isBlock(schema))),
  ];
}

function formatCrd(crd: Crd): string[] {
  const { group, versions, names, version } = crd;
  const apiVersions = formatCodeList(versions.map((name) => `${group}/${name}`));
  const resourceNames = formatCodeList([names.plural, ...(names.shortNames ?? [])]);
  return [
    `## ${names.kind}`,
    version.schema.openAPIV3Schema.description ?? "",
    `- API versions: ${apiVersions}\n- Names for kubectl: ${resourceNames}`,
    formatMarkdownTable(["Field", "Type", "Description"], listResourceFields(crd).map(formatField)),
  ];
}

/** Returns one table for all `blocks`. A field has the description from the last block that has it. */
function formatBlockTable(blocks: readonly Field[]): string {
  const blockNames = blocks.map(({ path }) => path.replace(/^spec\./, ""));
  const fields = blocks.flatMap(({ schema }, index) =>
    listFields(schema).map((field) => ({ ...field, blockName: blockNames[index] ?? "" })),
  );
  const rows = Map.groupBy(fields, ({ path }) => path)
    .values()
    .map((variants) => {
      const presentNames = variants.map(({ blockName }) => blockName);
      return [...formatField(variants.at(-1) as Field), formatSubset(presentNames, blockNames)];
    });
  return formatMarkdownTable(["Field", "Type", "Description", "Blocks"], [...rows]);
}

function listResourceFields({ version }: Crd): Field[] {
  return listFields(version.schema.openAPIV3Schema).filter(({ path }) => path.includes("."));
}

/** Returns the fields below `schema` in depth-first order, without the fields of named types. */
function listFields(schema: Schema, prefix = ""): Field[] {
  return Object.entries(schema.properties ?? {}).flatMap(([key, field]) => listFieldTree(field, prefix + key));
}

function listFieldTree(schema: Schema, path: string): Field[] {
  const field = { path, schema };
  if (getNamedType(schema)) return [field];
  const { items, additionalProperties: values } = schema;
  if (items && !getNamedType(items)) return [field, ...listFields(items, `${path}[].`)];
  if (typeof values === "object" && !getNamedType(values)) return [field, ...listFields(values, `${path}.*.`)];
  return [field, ...listFields(schema, `${path}.`)];
}

function formatField({ path, schema }: Field): string[] {
  return [formatCode(path), formatType(schema), schema.description ?? ""];
}

function formatType(schema: Schema): string {
  const { type, items, additionalProperties: values } = schema;
  if (items) return `list of ${formatType(items)}`;
  if (typeof values === "object") return `map of ${formatType(values)}`;
  return getNamedType(schema) ?? type ?? "integer or string";
}

/** Returns the name of a type that has its own section or that Kubernetes defines, or undefined for any other. */
function getNamedType(schema: Schema): string | undefined {
  const keys = Object.keys(schema.properties ?? {});
  if (isBlock(schema)) return "[Block](#block)";
  if (keys.includes("matchExpressions")) return "LabelSelector";
  if (keys.includes("operator")) return "LabelSelectorRequirement";
  return keys.includes("lastTransitionTime") ? "Condition" : undefined;
}

function isBlock({ properties = {} }: Schema): boolean {
  return "allowedRegex" in properties;
}
