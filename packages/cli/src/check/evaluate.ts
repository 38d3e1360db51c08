import {
  type ClassFinding,
  evaluateManifest,
  getDescendant,
  governedResources,
  isUndecided,
  listReferrers,
  type Manifest,
  type ManifestResult,
  type PolicyStore,
  splitFieldPath,
} from "@classgate/policy";
import type { FileObject } from "../manifests/objects.ts";
import { type EmbeddedObject, findEmbeddedObjects, isClassName } from "./embedded-objects.ts";

type EvaluationOptions = Pick<Manifest, "namespace" | "jobKinds" | "contact" | "now">;

/** The kinds in which the webhook sees every class, whatever their labels. */
const FULLY_EVALUATED_RESOURCES = new Set(
  governedResources.flatMap(({ resource, kueueOnly }) => (kueueOnly ? [] : resource)),
);

/** Returns the resource of `fileObject`, if it is built in, a job kind or a referrer of a ClassDefinition. */
export function findResource(
  policy: PolicyStore,
  { group, kind, resource }: FileObject,
  jobKinds: Manifest["jobKinds"] = [],
): string | undefined {
  return (
    resource ??
    [...jobKinds, ...listReferrers(policy)].find((api) => api.group === group && isPlural(api.resource, kind))?.resource
  );
}

/** Evaluates `fileObject` and the objects created from it. Returns undefined if none of them references a class. */
export function evaluateFileObject(
  policy: PolicyStore,
  fileObject: FileObject,
  options: EvaluationOptions,
): ManifestResult | undefined {
  const { group, kind, object } = fileObject;
  const resource = findResource(policy, fileObject, options.jobKinds);
  const topLevelResults =
    resource === undefined ? [] : [evaluateManifest(policy, { group, resource, object, ...options })];
  const embeddedObjects = FULLY_EVALUATED_RESOURCES.has(fileObject.resource ?? "")
    ? []
    : [...findEmbeddedObjects(group, kind, object)];
  const results = [
    ...topLevelResults,
    ...embeddedObjects.map((embedded) => evaluateEmbeddedObject(policy, embedded, options)),
  ];
  const [first, ...others] = results.filter(({ skipped }) => skipped !== "resource");
  if (first === undefined || others.length === 0) return first;
  // The webhook already finds the pod templates of a queued job.
  const seen = new Set(first.findings.map(({ field }) => field));
  const isNew = ({ field }: { field: string | null }): boolean => !seen.has(field);
  return {
    ...first,
    findings: [...first.findings, ...others.flatMap(({ findings }) => findings.filter(isNew))],
    notes: [...first.notes, ...others.flatMap(({ notes }) => notes.filter(isNew))],
  };
}

function evaluateEmbeddedObject(
  policy: PolicyStore,
  embedded: EmbeddedObject,
  options: EvaluationOptions,
): ManifestResult {
  const { group, resource } = embedded.api;
  const result = evaluateManifest(policy, { group, resource, object: embedded.object, ...options });
  const relevantFindings = result.findings.filter(
    (finding) => embedded.determinesClass(finding.classKind) && !isUnsetCustomField(policy, embedded, finding),
  );
  const notes = result.notes.filter((note) => relevantFindings.some(({ field }) => field === note.field));
  const findings: ClassFinding[] = [];
  for (const finding of relevantFindings) {
    if (embedded.unenforcedReason === undefined && !isUnreadable(finding)) findings.push(finding);
    else notes.push(...toWarnings(finding, embedded));
  }
  // Blocks that read the same field give the same warning.
  const uniqueNotes = new Map(notes.map((note) => [note.message, note])).values();
  return {
    ...result,
    findings: findings.map((finding) => remapField(finding, embedded)),
    notes: [...uniqueNotes].map((note) => remapField(note, embedded)),
  };
}

/** True if `finding` is about a custom kind's field that `embedded` lacks. Its controller may set that, as Volcano does. */
function isUnsetCustomField(policy: PolicyStore, { object }: EmbeddedObject, finding: ClassFinding): boolean {
  const { classKind, field } = finding;
  if (field === null || !policy.list("classdefinitions").some(({ kind }) => kind === classKind)) return false;
  return getDescendant(object, splitFieldPath(field)) === undefined;
}

/** True if the field has a value that is invalid in a pod or claim, such as an expression that the controller expands first. */
function isUnreadable({ rule, requested }: ClassFinding): boolean {
  return rule === "malformed" || Boolean(requested && !isClassName(requested));
}

/** Embedded objects are detected heuristically, so a result that admission will not produce is at most a warning. */
function toWarnings(finding: ClassFinding, { unenforcedReason }: EmbeddedObject): ManifestResult["notes"] {
  const { field, message } = finding;
  if (field === null) return [];
  if (isUnreadable(finding)) {
    return [
      { field, message: `${field} cannot be evaluated: it contains an expression, or a value of an unexpected type.` },
    ];
  }
  if (message === undefined || isUndecided(finding)) return [];
  return [{ field, message: `${message} Admission does not enforce this, since ${unenforcedReason}.` }];
}

function remapField<T extends { field: string | null; message?: string }>(item: T, embedded: EmbeddedObject): T {
  if (item.field === null) return item;
  const field = embedded.getSourceField(item.field);
  const message = item.message?.replace(item.field, () => field);
  return { ...item, field, ...(message && { message }) };
}

/** A file names an object's kind, while the chart and ClassDefinitions name its resource. */
function isPlural(resource: string, kind: string): boolean {
  const singular = kind.toLowerCase();
  return [singular, `${singular}s`, `${singular}es`, singular.replace(/y$/, "ies")].includes(resource);
}
