import {
  asObject,
  asString,
  getApiGroup,
  getDescendant,
  isObject,
  type JsonObject,
  type Path,
} from "@classgate/policy";
import { type Document, parseSection, type Section, splitSections } from "./documents.ts";
import { findKnownApi, findMetadataError, findTypeError } from "./object-errors.ts";
import type { ReportProblem, SourceLocation } from "./problem.ts";
import { readSources } from "./sources.ts";

/** A Kubernetes object in a file. */
export interface FileObject {
  apiVersion: string;
  group: string;
  kind: string;
  /** Undefined for a kind that Classgate does not know. */
  resource: string | undefined;
  /** Its name, or else its generateName, or "". */
  name: string;
  /** "" if `metadata.namespace` is unset. */
  namespace: string;
  object: JsonObject;
  getLocation(path: Path): SourceLocation;
}

/** Calls `visit` for each object in `section`, flattening Lists. Skips other documents, such as a chart's values. */
export function forEachObject(section: Section, report: ReportProblem, visit: (fileObject: FileObject) => void): void {
  const { file, firstLine } = section;
  parseSection(section, report, (document) => {
    if (typeof document.value === "object") visitValue({ file, document, visit, report }, document.value, [], {});
    else report({ file, line: firstLine, message: "expected an object, but found a scalar" });
  });
}

/** Returns the objects in the files under `paths`. Only those that pass `isSelected` are retained in memory. */
export async function readObjects(
  paths: readonly string[],
  report: ReportProblem,
  isSelected: (fileObject: FileObject) => boolean = () => true,
): Promise<FileObject[]> {
  const objects: FileObject[] = [];
  for await (const source of readSources(paths, report))
    for (const section of splitSections(source))
      forEachObject(section, report, (each) => isSelected(each) && objects.push(each));
  return objects;
}

/** Returns the object that `parent` embeds at `path`, or the items if that is a List. */
export function listNestedObjects(parent: FileObject, path: Path, report: ReportProblem): FileObject[] {
  const objects: FileObject[] = [];
  const document = { value: parent.object, getLine: (field: Path) => parent.getLocation(field).line ?? 1 };
  const context = {
    file: parent.getLocation([]).file,
    document,
    report,
    visit: (each: FileObject) => objects.push(each),
  };
  visitValue(context, getDescendant(parent.object, path), path, {});
  return objects;
}

interface VisitContext {
  file: string;
  document: Document;
  visit(fileObject: FileObject): void;
  report: ReportProblem;
}

function visitValue(context: VisitContext, value: unknown, path: Path, inherited: JsonObject): void {
  const getLocation = (field: Path): SourceLocation => ({
    file: context.file,
    line: context.document.getLine([...path, ...field]),
  });
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) visitValue(context, item, [...path, index], inherited);
    return;
  }
  if (!isObject(value)) return;
  const apiVersion = asString(value.apiVersion ?? inherited.apiVersion);
  const kind = asString(value.kind ?? inherited.kind);
  if (Array.isArray(value.items) && kind !== "") {
    // The items of a typed list, such as a PodList, need not repeat their type.
    const itemType = /.List$/.test(kind) ? { apiVersion, kind: kind.slice(0, -"List".length) } : {};
    visitValue(context, value.items, [...path, "items"], itemType);
    return;
  }
  const group = getApiGroup(apiVersion);
  const api = findKnownApi(group, kind);
  const error = api && apiVersion !== "" ? findMetadataError(value.metadata) : findTypeError(value, apiVersion, kind);
  if (error) context.report({ ...getLocation(error[0]), message: error[1] });
  else if (apiVersion !== "" && kind !== "") {
    const { name, generateName, namespace } = asObject(value.metadata);
    const identity = { name: asString(name ?? generateName), namespace: asString(namespace) };
    context.visit({ apiVersion, group, kind, resource: api?.resource, ...identity, object: value, getLocation });
  }
}
