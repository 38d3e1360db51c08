// Errors that would make an object appear unrelated or ungoverned, and so skip evaluation. The API server rejects them too.
import {
  type ApiResource,
  asObject,
  classPolicies,
  formatFieldPath,
  getApiGroup,
  governedResources,
  isObject,
  type JsonObject,
  type Path,
  policyResources,
  quote,
} from "@classgate/policy";
import { distance } from "fastest-levenshtein";

type ManifestError = [path: Path, message: string];

const KNOWN_APIS: readonly ApiResource[] = [...policyResources, ...governedResources];
// Other projects reuse Kubernetes' kinds, such as Job and PodGroup, but in groups such as scheduling.sigs.k8s.io.
const BUILT_IN_GROUP = /^[^.]*$|^([^.]+|gateway\.networking)\.k8s\.io$/;
const KIND_PATTERN = /^[a-z][a-z\d-]{0,62}$/i;
/** From this length on, an edit distance of 2 is a misspelling. For shorter kinds it is not: Node is 2 edits from Pod. */
const LONG_KIND_LENGTH = 7;

export function findKnownApi(group: string, kind: string): ApiResource | undefined {
  return KNOWN_APIS.find((api) => api.kind === kind && api.group === group);
}

/** Returns an error if `value` has no known type but was probably intended to have one. */
export function findTypeError(value: JsonObject, apiVersion: string, kind: string): ManifestError | undefined {
  const sameKindApi = KNOWN_APIS.find((api) => api.kind === kind);
  if (apiVersion === "" || kind === "") {
    const manifestFieldCount = [apiVersion, kind, value.metadata, value.spec, value.items].filter(Boolean).length;
    const isLikelyManifest = sameKindApi !== undefined || (manifestFieldCount > 1 && kind !== "Kustomization");
    return isLikelyManifest ? [[], `the object has no ${kind === "" ? "kind" : "apiVersion"}`] : undefined;
  }
  if (!KIND_PATTERN.test(kind)) return [["kind"], `kind ${quote(kind)} must consist of ASCII letters and digits`];
  if (kind === "List" && value.items !== undefined && value.items !== null) return [["items"], "items must be a list"];
  const group = getApiGroup(apiVersion);
  if (sameKindApi && (BUILT_IN_GROUP.test(group) || sameKindApi.group === classPolicies.group)) {
    const expected = [sameKindApi.group, sameKindApi.versions[0]].filter(Boolean).join("/");
    return [["apiVersion"], `Kubernetes has no ${kind} in ${quote(apiVersion)}: use ${expected}`];
  }
  const intendedApi = KNOWN_APIS.find((api) => api.group === group && isMisspelling(kind, api));
  return intendedApi && [["kind"], `kind ${quote(kind)} must be spelt ${intendedApi.kind}`];
}

function isMisspelling(kind: string, api: ApiResource): boolean {
  return distance(kind.toLowerCase(), api.kind.toLowerCase()) <= (api.kind.length < LONG_KIND_LENGTH ? 1 : 2);
}

/** Returns the first type error in `metadata`. Ignoring a tenant label such as `no` or 1234 would disable the rules. */
export function findMetadataError(metadata: unknown): ManifestError | undefined {
  const { name, namespace, labels, annotations } = asObject(metadata);
  for (const [key, map] of Object.entries({ metadata, labels, annotations })) {
    const path = key === "metadata" ? [key] : ["metadata", key];
    if (map !== undefined && map !== null && !isObject(map)) return [path, `${formatFieldPath(path)} must be a map`];
  }
  return (
    findNonStringError({ name, namespace }, ["metadata"]) ??
    findNonStringError(asObject(labels), ["metadata", "labels"]) ??
    findNonStringError(asObject(annotations), ["metadata", "annotations"])
  );
}

function findNonStringError(map: JsonObject, parent: Path): ManifestError | undefined {
  for (const key in map) {
    const value = map[key] ?? "";
    if (typeof value === "string") continue;
    const advice = typeof value === "object" ? "render templates first" : `YAML parses it as ${value}, so quote it`;
    return [[...parent, key], `${formatFieldPath([...parent, key])} must be a string: ${advice}`];
  }
  return undefined;
}
