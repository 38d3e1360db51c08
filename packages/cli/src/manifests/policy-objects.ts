import { isDeepStrictEqual } from "node:util";
import {
  applyManifests,
  type ClassDefinitionEntry,
  type ClassEntry,
  classDefinitions,
  type Entry,
  getCustomClassResource,
  matchesManifest,
  type NamespaceEntry,
  type PolicyStore,
  policyResources,
  priority,
  quote,
  type Resource,
  toEntry,
  type WatchedResource,
} from "@classgate/policy";
import { type FileObject, readObjects } from "./objects.ts";
import { formatLocation, type InputProblem, type ReportProblem } from "./problem.ts";
import { getDisplayPath } from "./sources.ts";

/** An object of one of `policyResources`, or a class of a ClassDefinition. */
export type PolicyObject = FileObject & { resource: Resource };

/** Entry fields that do not affect evaluation. */
const IGNORED_FIELDS = new Set([
  "uid",
  "generation",
  "created",
  "object",
  "owners",
  "statusOwners",
  "problems",
  "reason",
]);

export function isPolicyObject(fileObject: FileObject): fileObject is PolicyObject {
  return policyResources.some(({ resource }) => resource === fileObject.resource);
}

export function isDefinition({ resource }: FileObject): boolean {
  return resource === classDefinitions.resource;
}

/** Returns the entries of the ClassDefinitions among `objects`. */
export function listDefinitions(objects: readonly FileObject[]): ClassDefinitionEntry[] {
  return objects.filter(isDefinition).map(({ object }) => toEntry(classDefinitions.resource, object, ""));
}

export function listClassResources(definitions: readonly ClassDefinitionEntry[]): WatchedResource[] {
  return definitions.flatMap((definition) => getCustomClassResource(definition) ?? []);
}

/** Returns `fileObject` as a class of each of `classResources` to which it belongs. */
export function toCustomClasses(fileObject: FileObject, classResources: readonly WatchedResource[]): PolicyObject[] {
  const { apiVersion, kind } = fileObject;
  return classResources.flatMap((row) =>
    matchesManifest(row, { apiVersion, kind }) ? { ...fileObject, resource: row.resource } : [],
  );
}

/** Applies `objects` to `policy`. Reports conflicting objects that have the same resource and name. */
export function applyObjects(policy: PolicyStore, objects: readonly PolicyObject[], report: ReportProblem): void {
  const applied = new Map<string, PolicyObject>();
  // The definitions determine which other objects are classes.
  for (const fileObject of objects.toSorted((a, b) => Number(isDefinition(b)) - Number(isDefinition(a)))) {
    const { apiVersion, kind, resource, name, object } = fileObject;
    if (name === "") {
      report({ ...fileObject.getLocation([]), message: `the ${kind} has no metadata.name` });
      continue;
    }
    const before = policy.get(resource, name);
    applyManifests(policy, [{ ...object, apiVersion, kind }]);
    const problem = findProblem(fileObject, applied.get(`${resource}/${name}`), before, policy.get(resource, name));
    if (problem) {
      report(problem);
      policy.set(resource, name, before);
    } else applied.set(`${resource}/${name}`, fileObject);
  }
}

function findProblem(
  { resource, kind, name, getLocation }: PolicyObject,
  earlier: PolicyObject | undefined,
  before: Entry | undefined,
  after: Entry | undefined,
): InputProblem | undefined {
  if (after && resource === priority.resource && (after as ClassEntry).value === undefined) {
    return { ...getLocation(["value"]), message: `the value of ${kind} ${quote(name)} must be a number` };
  }
  if (!earlier || !before || !after || !hasConflict(resource, before, after)) return undefined;
  const message = `${kind} ${quote(name)} differs from the one at ${formatLocation(earlier.getLocation([]))}: remove one of them`;
  return { ...getLocation([]), message };
}

function hasConflict(resource: Resource, before: Entry, after: Entry): boolean {
  if (resource === "namespaces") {
    const { labels } = after as NamespaceEntry;
    return Object.entries((before as NamespaceEntry).labels).some(([key, value]) => labels[key] !== value);
  }
  const getComparedFields = (entry: Entry): unknown =>
    Object.entries(entry).filter(([field]) => !IGNORED_FIELDS.has(field));
  return !isDeepStrictEqual(getComparedFields(before), getComparedFields(after));
}

/** The objects under one path that are policy objects, or that a ClassDefinition could make classes. */
export interface PolicyFile {
  path: string;
  objects: FileObject[];
  hasProblems: boolean;
}

export function readPolicyFiles(paths: readonly string[], report: ReportProblem): Promise<PolicyFile[]> {
  const isCandidate = (fileObject: FileObject): boolean =>
    fileObject.resource === undefined || isPolicyObject(fileObject);
  return Array.fromAsync(paths, async (path) => {
    let hasProblems = false;
    const reportProblem: ReportProblem = (problem) => {
      hasProblems = true;
      report(problem);
    };
    const objects = await readObjects([path], reportProblem, isCandidate);
    return { path, objects, hasProblems };
  });
}

/**
 * Returns the policy objects in `files`, with the classes of their definitions and of `otherDefinitions`. Reports each
 * file that contains none.
 */
export function selectPolicyObjects(
  files: readonly PolicyFile[],
  report: ReportProblem,
  otherDefinitions: readonly ClassDefinitionEntry[] = [],
): PolicyObject[] {
  const definitions = [...otherDefinitions, ...files.flatMap(({ objects }) => listDefinitions(objects))];
  const classResources = listClassResources(definitions);
  return files.flatMap(({ path, objects, hasProblems }) => {
    const selected = objects.flatMap((each) => (isPolicyObject(each) ? each : toCustomClasses(each, classResources)));
    if (selected.length === 0 && !hasProblems)
      report({
        file: getDisplayPath(path),
        message: "contains no Tenant, ClassPolicy, ClassGrant, namespace or class",
      });
    return selected;
  });
}

/** Returns the policy objects under `paths`. Reports each path that contains none. */
export async function readPolicyObjects(paths: readonly string[], report: ReportProblem): Promise<PolicyObject[]> {
  return selectPolicyObjects(await readPolicyFiles(paths, report), report);
}
