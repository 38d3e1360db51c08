// A custom resource's controller creates pods and claims from its fields, and the webhook denies those long after the
// resource was applied. Its schema is unavailable offline, so embedded specs are detected by structure and key names.
import {
  type ApiResource,
  asObject,
  asString,
  type ClassKind,
  classKinds,
  formatFieldPath,
  getApiGroup,
  isObject,
  type JsonObject,
  type Path,
  splitFieldPath,
  validateDnsSubdomain,
} from "@classgate/policy";
import { findKnownApi } from "../manifests/object-errors.ts";
import { withClass } from "../with-class.ts";

/** An object that a controller would create from one node of a custom resource. */
export interface EmbeddedObject {
  api: ApiResource;
  /** A synthetic manifest of that object. */
  object: JsonObject;
  /** True if this node determines the class of `classKind`, and false if another node or none does. */
  determinesClass(classKind: string | null): boolean;
  /** Returns the path in the custom resource that corresponds to `field` of the synthetic manifest. */
  getSourceField(field: string): string;
  /** Set if the controller creates no such object, so that admission never sees the name. Completes a sentence. */
  unenforcedReason?: string;
}

interface NodeContext {
  node: JsonObject;
  path: Path;
  /** The sibling `metadata`, if the node is a template's `spec`. */
  metadata: unknown;
  /** The kinds set by a standalone class field in an ancestor. A controller copies those into templates that set none. */
  inherited: readonly ClassKind[];
  /** The kind of the nearest enclosing manifest: the custom resource, or one that is embedded in it. */
  manifestKind: string;
}

interface SpecMatcher {
  resource: string;
  matches(node: JsonObject, key: unknown): boolean;
  /** Keys that the synthetic manifest already covers, so the search skips them. */
  coveredKeys: readonly string[];
}

const SPEC_MATCHERS: readonly SpecMatcher[] = [
  {
    resource: "pods",
    matches: ({ containers }) => Array.isArray(containers) && containers.some(isObject),
    coveredKeys: ["containers", "initContainers", "volumes"],
  },
  {
    resource: "persistentvolumeclaims",
    matches: ({ resources, accessModes }, key) =>
      asObject(asObject(resources).requests).storage !== undefined || (key === "spec" && Array.isArray(accessModes)),
    coveredKeys: [],
  },
];

/** Built-in volume and schema groups, and policy engines: their objects mention classes but consume none. */
const NON_CONSUMING_GROUPS =
  /^(|(storage|resource|apiextensions|admissionregistration)\.k8s\.io|(.+\.)?(classgate\.dev|kyverno\.io|gatekeeper\.sh))$/;
/** Such as ObjectBucketClaim, whose StorageClass selects an object store. */
const BUCKET_KIND = /Bucket(Claim)?$/;
const IGNORED_TOP_LEVEL_KEYS = ["metadata", "status"];

/** Yields the pod specs, claim specs and standalone class fields in `object`, whose schema is unknown. */
export function* findEmbeddedObjects(group: string, kind: string, object: JsonObject): Generator<EmbeddedObject> {
  if (NON_CONSUMING_GROUPS.test(group) && kind !== "PodTemplate") return;
  // By convention these kinds are cluster-scoped, such as ClusterIssuer.
  if (/^Cluster[A-Z]/.test(kind) && asObject(object.metadata).namespace === undefined) return;
  const node = Object.fromEntries(Object.entries(object).filter(([key]) => !IGNORED_TOP_LEVEL_KEYS.includes(key)));
  yield* searchNode({ node, path: [], metadata: undefined, inherited: [], manifestKind: kind });
}

/** For an embedded manifest. The core group also has wrappers, such as List, so only a PersistentVolume counts there. */
function isNonConsumingKind(group: string, kind: string): boolean {
  return group === ""
    ? kind === "PersistentVolume"
    : NON_CONSUMING_GROUPS.test(group) && findKnownApi(group, kind) === undefined;
}

function* searchNode(context: NodeContext): Generator<EmbeddedObject> {
  const { node, path } = context;
  const matcher = SPEC_MATCHERS.find(({ matches }) => matches(node, path.at(-1)));
  const matchedKinds = classKinds.filter(({ usedBy }) => usedBy.some(({ resource }) => resource === matcher?.resource));
  const entries = Object.entries(node).filter(
    ([key]) => !matcher?.coveredKeys.includes(key) && !matchedKinds.some((kind) => getClassFieldKey(kind) === key),
  );
  const inherited = [...context.inherited];
  for (const [key, value] of entries) {
    yield* findClassMapEntries(context, key, value);
    if (!isClassName(value)) continue;
    const kind = findClassKindByKey(key);
    if (kind === undefined) continue;
    inherited.push(kind);
    yield createFromClassField(kind, context, [key], value);
  }
  const api = matchedKinds.flatMap(({ usedBy }) => usedBy).find(({ resource }) => resource === matcher?.resource);
  if (api) yield createFromSpec(api, { ...context, inherited });
  for (const [key, value] of entries) {
    // The template has been evaluated with its metadata.
    if (key === "metadata" && isTemplate(node)) continue;
    const metadata = key === "spec" ? node.metadata : undefined;
    yield* searchValue(value, { ...context, path: [...path, key], metadata, inherited });
  }
}

/** A map from a component to its class, such as Rook's `priorityClassNames`. A list under such a key is a filter. */
function* findClassMapEntries(context: NodeContext, key: string, value: unknown): Generator<EmbeddedObject> {
  const kind = key.endsWith("ClassNames") ? findClassKindByKey(key.slice(0, -1)) : undefined;
  if (kind === undefined) return;
  for (const [component, name] of Object.entries(asObject(value))) {
    if (isClassName(name)) yield createFromClassField(kind, context, [key, component], name);
  }
}

function* searchValue(value: unknown, context: Omit<NodeContext, "node">): Generator<EmbeddedObject> {
  if (isObject(value)) {
    const [apiVersion, kind] = [asString(value.apiVersion), asString(value.kind)];
    if (apiVersion === "" || kind === "") yield* searchNode({ ...context, node: value });
    else if (!isNonConsumingKind(getApiGroup(apiVersion), kind))
      yield* searchNode({ ...context, node: value, manifestKind: kind });
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      yield* searchValue(item, { ...context, path: [...context.path, index], metadata: undefined });
    }
  }
}

function isTemplate({ spec }: JsonObject): boolean {
  return isObject(spec) && SPEC_MATCHERS.some(({ matches }) => matches(spec, "spec"));
}

function createFromSpec(api: ApiResource, { node, path, metadata, inherited }: NodeContext): EmbeddedObject {
  const inheritedKinds = inherited.filter((kind) => node[getClassFieldKey(kind)] === undefined);
  return {
    api,
    // In a real Pod the API server writes `priority`. Here it may mean anything.
    object: { metadata, spec: { ...node, priority: undefined } },
    determinesClass: (classKind) => !inheritedKinds.some(({ kind }) => kind === classKind),
    getSourceField(field) {
      const [top, ...rest] = splitFieldPath(field);
      return formatFieldPath(top === "spec" ? [...path, ...rest] : [...path.slice(0, -1), "metadata", ...rest]);
    },
  };
}

function createFromClassField(
  kind: ClassKind,
  { node, path, manifestKind }: NodeContext,
  subpath: Path,
  name: string,
): EmbeddedObject {
  const { serviceAccountName } = node;
  const isBucket = kind.kind === "StorageClass" && BUCKET_KIND.test(manifestKind);
  return {
    api: kind.usedBy[0] as ApiResource,
    object: withClass({ spec: { serviceAccountName } }, kind, name),
    determinesClass: (classKind) => classKind === null || classKind === kind.kind,
    getSourceField: () => formatFieldPath([...path, ...subpath]),
    ...(isBucket && { unenforcedReason: "a bucket creates no PersistentVolumeClaim" }),
  };
}

function getClassFieldKey({ classFields }: ClassKind): string {
  return classFields[0].path.at(-1) as string;
}

/** Recognizes a `key` such as `storageClassName`, `storageClass`, `podPriorityClassName` or the IngressClass annotation. */
function findClassKindByKey(key: string): ClassKind | undefined {
  if (!/class/i.test(key)) return undefined;
  const stem = key.replace(/^./, (first) => first.toUpperCase()).replace(/Name$/, "");
  const candidates = classKinds.filter(
    ({ kind, classFields, enabledBy }) =>
      stem.endsWith(kind) || (enabledBy === undefined && classFields.some(({ path }) => path.at(-1) === key)),
  );
  // A WorkloadPriorityClass is not a PriorityClass.
  return candidates.sort((a, b) => b.kind.length - a.kind.length)[0];
}

/** False for patterns, placeholders, "" for "unset", and a bucket's `storageClass: STANDARD`. */
export function isClassName(value: unknown): value is string {
  return (
    typeof value === "string" && value.split("/").every((segment) => validateDnsSubdomain(segment, []).length === 0)
  );
}
