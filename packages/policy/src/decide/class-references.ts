// Extracts the class references of an object, without reading any policy.
import { isDeepStrictEqual } from "node:util";
import { formatFieldPath } from "../fields/path.ts";
import { getValueAt, isObject, MALFORMED, type Path } from "../json.ts";
import { pods } from "../kinds/api-resources.ts";
import { device } from "../kinds/device.ts";
import type { ClassKind } from "../kinds/kind.ts";
import { priority } from "../kinds/priority.ts";
import { workloadPriority } from "../kinds/workload-priority.ts";
import type { Resolution } from "../resolve/resolution.ts";
import {
  type FieldReference,
  getFieldReferences,
  getServiceAccount,
  isEnabled,
  isIgnored,
  readClassFields,
} from "./class-fields.ts";
import { extractExtendedResources, findDeviceClassName } from "./extended-resources.ts";
import type { ResourceLayout } from "./resource-layout.ts";
import { type ExtractedTemplate, extractTemplates } from "./templates.ts";

export interface ClassReference extends FieldReference {
  kind: ClassKind;
  /** The object or template that holds the name. */
  subject: unknown;
  inTemplate: boolean;
  /** True if a violation denies the object. Otherwise it produces a warning. */
  binding: boolean;
  /** True in a mirror pod, which no block can deny, not even with `denyTemplates`. */
  inMirrorPod?: boolean;
  /** The account that the subject runs as, if it is a pod or creates pods. */
  serviceAccount?: string | undefined;
  /** True if a queued job names no PriorityClass, so that Kueue ranks it by the cluster default. */
  ranksJob?: boolean;
  /** True if `name` is an extended resource, which refers to a class only if a DeviceClass provides it. */
  isExtendedResource?: boolean;
}

function isQueued(object: unknown): boolean {
  return isEnabled(workloadPriority, object);
}

/** Returns the references of `object` and its templates. With `includeIgnored`, every name counts as the client's. */
export function extractClassReferences(
  layout: ResourceLayout,
  object: unknown,
  { includeIgnored = false } = {},
): ClassReference[] {
  const classReferences: ClassReference[] = [];
  const queued = isQueued(object);

  const serviceAccount = getServiceAccount(layout, object);
  for (const kind of layout.kinds) {
    if (!includeIgnored && isIgnored(kind, object)) continue;
    for (const { field, name } of getFieldReferences(kind, object)) {
      classReferences.push({ field, name, kind, subject: object, inTemplate: false, binding: true, serviceAccount });
    }
  }
  if (layout.kueueOnly && !classReferences.some(({ kind }) => kind === workloadPriority)) return classReferences;
  if (serviceAccount !== undefined) addExtendedResources(classReferences, object, []);
  const [unranked] = queued && layout.isQueuedAsUnit ? findUnrankedPaths(layout, object) : [];
  for (const template of extractTemplates(layout, object)) {
    for (const classReference of extractTemplateReferences(template, queued, unranked !== undefined))
      classReferences.push(classReference);
    if (template.createsPods) addExtendedResources(classReferences, template.subject, template.path);
  }
  if (!queued) return classReferences;

  const queueFields = { kind: priority, subject: object, inTemplate: true, binding: true };
  for (const reference of readClassFields(layout.queuePriorities, object))
    classReferences.push({ ...reference, ...queueFields });
  if (unranked && !classReferences.some(({ ranksJob }) => ranksJob)) {
    classReferences.push({ field: formatFieldPath(unranked), name: null, ...queueFields, ranksJob: true });
  }
  return classReferences;
}

/** The claim that the scheduler creates has no service account, so these references have none. */
function addExtendedResources(classReferences: ClassReference[], subject: unknown, path: Path): void {
  const inTemplate = path.length > 0;
  for (const reference of extractExtendedResources(subject, path)) {
    classReferences.push({
      ...reference,
      kind: device,
      subject,
      inTemplate,
      binding: !inTemplate,
      isExtendedResource: true,
    });
  }
}

/** Returns `classReference` with an extended resource mapped to its class. Undefined if no block applies to it. */
export function resolveReference(resolution: Resolution, classReference: ClassReference): ClassReference | undefined {
  if (!resolution.governed) return undefined;
  if (!classReference.isExtendedResource) return classReference;
  const name = findDeviceClassName(resolution, classReference.name as string);
  return name === undefined ? undefined : { ...classReference, name };
}

function extractTemplateReferences(
  { subject, path, kinds, createsPods }: ExtractedTemplate,
  queued: boolean,
  unranked: boolean,
): ClassReference[] {
  const prefix = formatFieldPath(path);
  const serviceAccount = createsPods ? getServiceAccount(pods, subject) : undefined;
  return kinds.flatMap((kind) => {
    // Kueue preempts by a queued template's PriorityClass before any Pod exists to be denied.
    const binding = queued && kind === priority;
    return getFieldReferences(kind, subject).map(({ field, name }) => ({
      field: isObject(subject) ? `${prefix}.${field}` : prefix,
      name,
      kind,
      subject,
      inTemplate: true,
      binding,
      serviceAccount,
      ranksJob: binding && unranked,
    }));
  });
}

/** Returns the paths for a queued job's PriorityClass, if `object` names none. Kueue uses the first that it finds. */
export function findUnrankedPaths(layout: ResourceLayout, object: unknown): Path[] {
  if (!layout.kinds.includes(workloadPriority) || !isQueued(object)) return [];
  const templates = extractTemplates(layout, object).filter(({ createsPods }) => createsPods);
  const isNamed =
    readClassFields(layout.queuePriorities, object).length > 0 ||
    templates.some(({ subject }) => readClassFields(priority.classFields, subject).length > 0);
  if (isNamed) return [];
  if (templates.length > 0) return templates.map(({ path }) => [...path, ...priority.classFields[0].path]);
  return layout.queuePriorities
    .map(({ path }) => path)
    .filter((path) => isObject(getValueAt(object, path.slice(0, -1))));
}

/**
 * Returns the references of `object` that `oldObject` lacks, so that tightening a rule blocks no other edit. A job's
 * priorities take effect when it joins a queue, so they are then evaluated again. A changed template will create new
 * objects, so its existing violations produce warnings again.
 */
export function extractChangedReferences(
  layout: ResourceLayout,
  object: unknown,
  oldObject: unknown,
): ClassReference[] {
  const joinsQueue = isQueued(object) && !isQueued(oldObject);
  const getKey = ({ kind, name, inTemplate, ranksJob = false, serviceAccount }: ClassReference): string =>
    JSON.stringify([
      kind.resource,
      inTemplate,
      ranksJob,
      typeof name === "string" ? name : [String(name)],
      serviceAccount,
    ]);
  const oldKeys = new Set(extractClassReferences(layout, oldObject, { includeIgnored: true }).map(getKey));
  const getTemplates = (workload: unknown): unknown[] =>
    extractTemplates(layout, workload).map(({ subject }) => subject);
  const hasTemplateChanged = !isDeepStrictEqual(getTemplates(object), getTemplates(oldObject));

  return extractClassReferences(layout, object).flatMap((classReference) => {
    const { kind, name, inTemplate } = classReference;
    const isNew = name === MALFORMED || !oldKeys.has(getKey(classReference));
    if (isNew || (joinsQueue && (inTemplate || kind === workloadPriority))) return [classReference];
    return inTemplate && hasTemplateChanged ? [{ ...classReference, binding: false, ranksJob: false }] : [];
  });
}
