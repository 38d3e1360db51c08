import type { ApiResource, ClassKind, JsonObject, RuleResource } from "@classgate/policy";

/** Marks drafted objects, so that a later draft can find stale ones. */
export const DRAFT_LABEL = "classgate.dev/draft";
export const DRAFT_PREFIX = "draft-";
/** Leaves space within a DNS label's 63 characters for a number that makes the name unique. */
const MAX_BASE_NAME_LENGTH = 58;

export interface DraftObject {
  readonly resource: RuleResource;
  readonly manifest: { apiVersion: string; kind: string; metadata: Metadata; spec: JsonObject };
}

type Metadata = JsonObject & { name: string };
type DraftResource = ApiResource & { resource: DraftObject["resource"] };

export function createDraftObject(
  { group, versions: [version], kind, resource }: DraftResource,
  metadata: Metadata,
  spec: JsonObject,
): DraftObject {
  return { resource, manifest: { apiVersion: `${group}/${version}`, kind, metadata, spec } };
}

/** Returns a labelled object for each entry, with a valid and unique name derived from its `title`. */
export function createNamedObjects(
  api: DraftResource,
  entries: readonly { title: string; spec: JsonObject }[],
): DraftObject[] {
  const usedNames = new Set<string>();
  return entries.map(({ title, spec }) => {
    const baseName = `${DRAFT_PREFIX}${title}`
      .toLowerCase()
      .replace(/[^a-z\d]+/g, "-")
      .slice(0, MAX_BASE_NAME_LENGTH)
      .replace(/-$/, "");
    let name = baseName;
    for (let suffix = 2; usedNames.has(name); suffix++) name = `${baseName}-${suffix}`;
    usedNames.add(name);
    return createDraftObject(api, { name, labels: { [DRAFT_LABEL]: "true" } }, spec);
  });
}

/** Returns the words for `kind` in a title, such as "Load Balancer". */
export function formatKindTitle({ kind }: ClassKind): string {
  return kind.replace(/(?<=.)Class$/, "").replace(/(?<=[a-z])(?=[A-Z])/g, " ");
}

/** Returns the words for a non-empty list of class `names` in a title. */
export function formatClassesTitle(names: readonly string[]): string {
  const [first, ...others] = names.map((name) => name || "empty name");
  return others.length > 1 ? `${first} and ${others.length} more` : [first, ...others].join(" and ");
}
