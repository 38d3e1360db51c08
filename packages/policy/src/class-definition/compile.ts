// Compiles a ClassDefinition to the `ClassKind` that built-in kinds use.
import { describeFieldError } from "../fields/error.ts";
import { EACH_ITEM } from "../json.ts";
import { createCustomKind } from "../kinds/custom.ts";
import { type ClassField, type ClassKind, createClassField, type FieldCondition } from "../kinds/kind.ts";
import type { ClassDefinitionEntry } from "../resources/class-definition.ts";
import { quote } from "../text.ts";
import { formatGroupResource } from "./api-resources.ts";
import { type DefinitionReference, isPrimary } from "./parse.ts";

const compiledKinds = new WeakMap<ClassDefinitionEntry, ClassKind>();

/** Returns the kind that `definition` adds. It is the same object for as long as the entry is. */
export function compileDefinition(definition: ClassDefinitionEntry): ClassKind {
  return compiledKinds.getOrInsertComputed(definition, createKind);
}

function createKind({
  name,
  kind,
  classResource,
  clusterDefault,
  references,
  problems,
}: ClassDefinitionEntry): ClassKind {
  const [problem] = problems;
  const common: ClassKind = {
    ...createCustomKind(name),
    kind,
    ...(classResource ? { group: classResource.group, apiResource: classResource.resource } : { nameOnly: true }),
    ...(clusterDefault !== undefined && { clusterDefault }),
    ...(problem && { denyAllReason: `ClassDefinition ${quote(name)} is invalid: ${describeFieldError(problem)}` }),
  };
  const byResource = Map.groupBy(references, ({ resource }) => formatGroupResource(resource));
  const variants = Array.from(byResource.values(), (group) => createVariant(common, group));
  return {
    ...common,
    variants,
    usedBy: variants.flatMap(({ usedBy }) => usedBy),
    classFields: variants[0]?.classFields ?? common.classFields,
    defaultedOn: references.some(({ defaultable }) => defaultable) ? ["create"] : [],
    isDefaultedBySchema: variants.some(({ isDefaultedBySchema }) => isDefaultedBySchema),
  };
}

/** Returns `common` as it applies to the one resource of `references`. */
function createVariant(common: ClassKind, references: readonly DefinitionReference[]): ClassKind {
  const getRank = (reference: DefinitionReference): number =>
    isPrimary(reference) ? 0 : reference.path.includes(EACH_ITEM) ? 3 : reference.path[0] === "metadata" ? 2 : 1;
  const sorted = references.toSorted((a, b) => getRank(a) - getRank(b));
  const first = sorted[0] as DefinitionReference;
  // No schema sets a default in metadata.
  const isDefaultedBySchema =
    common.clusterDefault !== undefined && first.path[0] !== "metadata" && !first.path.includes(EACH_ITEM);
  const condition = toCondition(first, first.path.slice(0, -1));
  // An object with no name is evaluated only if that can change the result.
  const enabledBy = isPrimary(first) || isDefaultedBySchema ? condition && [condition] : [];
  return {
    ...common,
    usedBy: [{ ...first.resource, versions: [], kind: "" }],
    classFields: sorted.map(toClassField) as [ClassField, ...ClassField[]],
    withoutClass: first.required ? "refused" : "admitted",
    defaultedOn: first.defaultable ? ["create"] : [],
    isDefaultedBySchema,
    ...(enabledBy && { enabledBy }),
  };
}

function toClassField(reference: DefinitionReference): ClassField {
  const when = toCondition(reference, []);
  return { ...createClassField(reference.path, { mutable: true }), hasUnknownType: true, ...(when && { when }) };
}

function toCondition({ when }: DefinitionReference, parent: readonly string[]): FieldCondition | undefined {
  return when && { path: [...parent, when.field], equals: when.equals, orEmpty: when.default === when.equals };
}
