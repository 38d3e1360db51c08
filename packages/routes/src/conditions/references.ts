// Where the objects of a resource name classes, and the CEL that visits each name.
import {
  allOf,
  anyOf,
  type Cel,
  FALSE,
  forEveryValue,
  hasOwnership,
  ifElse,
  isEnabled,
  isWellFormed,
  meetsCondition,
  namesClass,
  not,
  readName,
  switchOn,
  TRUE,
  toLiteral,
} from "@classgate/cel";
import {
  type ClassField,
  type ClassKind,
  type ClassList,
  DEVICE_RESOURCE_PREFIX,
  device,
  type GroupResource,
  getUsedClassKinds,
  includesResource,
  listReferrers,
  type PolicyStore,
  pods,
  RESOURCE_LISTS,
  routedResources,
} from "@classgate/policy";

/** One way in which the objects of `resource` name a class of `kind`. */
export interface Reference {
  readonly resource: GroupResource;
  readonly kind: ClassKind;
  /** `field` is the object's own. `extendedResource` is a pod's request for a device. */
  readonly type: "field" | "template" | "extendedResource";
  /** The path pattern of the templates. Empty for the other types. */
  readonly root: readonly string[];
}

/** These keep an evaluation under the API server's cost limit. An object with more items calls the webhook. */
const MAX_TEMPLATES = 8;
const MAX_LIST_ITEMS = 32;
const MAX_CONTAINER_RESOURCES = 16;

export function isPod({ group, resource }: GroupResource): boolean {
  return group === pods.group && resource === pods.resource;
}

/** Returns the references of every resource whose creates can skip the webhook. */
export function listReferences(policy: PolicyStore, jobKinds: readonly GroupResource[]): Reference[] {
  const { classKinds } = policy;
  const listFields = (resource: GroupResource, jobs: readonly GroupResource[]): Reference[] =>
    getUsedClassKinds(resource, jobs, classKinds).map((kind) => ({ resource, kind, type: "field", root: [] }));
  const builtIn = routedResources.flatMap((resource): Reference[] => [
    ...listFields(resource, jobKinds),
    ...resource.templates.flatMap(({ path, creates }) =>
      getUsedClassKinds(creates, jobKinds, classKinds).map((kind) => ({
        resource,
        kind,
        type: "template" as const,
        root: path,
      })),
    ),
    ...(isPod(resource) ? [{ resource, kind: device, type: "extendedResource" as const, root: [] }] : []),
  ]);
  // If such a referrer is a job or has templates, the chart's entries cover those.
  return [
    ...builtIn,
    ...listReferrers(policy)
      .filter(isAddedResource)
      .flatMap((resource) => listFields(resource, [])),
  ];
}

/** True if `resource` has routes only because a ClassDefinition names it. */
export function isAddedResource(resource: GroupResource): boolean {
  return !includesResource(routedResources, resource);
}

/** Returns whether every name at `reference` meets `predicate`, or `withoutClass` if the object names no class. */
export function forEveryName(
  { resource, kind, type, root }: Reference,
  classes: ClassList,
  predicate: (name: Cel) => Cel,
  withoutClass: Cel,
): Cel {
  if (type === "extendedResource") return forEveryDevice(classes, predicate);
  const { classFields } = kind;
  const visitSlots = (subject: Cel): Cel => {
    const ifUnnamed = anyOf([withoutClass, not(isEnabled(subject, kind))]);
    return allOf(
      classFields.flatMap((classField, index) => {
        if (classField.repeats) return [index === 0 ? ifUnnamed : TRUE, forEveryItem(subject, classField, predicate)];
        const ifEmpty = index === 0 ? anyOf([ifUnnamed, namesClass(subject, classFields.slice(1))]) : TRUE;
        return ifElse(namesClass(subject, [classField]), predicate(readName(subject, classField)), ifEmpty);
      }),
    );
  };
  const condition = forEveryValue("object", root, visitSlots, MAX_TEMPLATES);
  if (condition === TRUE || type === "template") return condition;
  const isIgnored = kind.ignoresUnownedUntilEnabled
    ? allOf([not(isEnabled("object", kind)), hasOwnership(classFields[0].path, ["unowned"])])
    : FALSE;
  return allOf([isWellFormed(resource, kind), anyOf([condition, isIgnored])]);
}

/** Returns whether every name in a class field of `subject`, whose path runs through a list, meets `predicate`. */
function forEveryItem(subject: Cel, { path, when }: ClassField, predicate: (name: Cel) => Cel): Cel {
  if (!when) return forEveryValue(subject, path, predicate, MAX_LIST_ITEMS);
  const visitParent = (parent: Cel): Cel =>
    anyOf([not(meetsCondition(parent, when)), forEveryValue(parent, path.slice(-1), predicate, MAX_LIST_ITEMS)]);
  return forEveryValue(subject, path.slice(0, -1), visitParent, MAX_LIST_ITEMS);
}

/** Returns whether each DeviceClass that a pod requests as an extended resource meets `predicate`. */
function forEveryDevice(classes: ClassList, predicate: (name: Cel) => Cel): Cel {
  if (predicate("c") === TRUE) return TRUE;
  const resources = classes.list().flatMap(({ extendedResource }) => extendedResource ?? []);
  const providers = Object.fromEntries(
    resources.map((name) => [name, classes.findByExtendedResource(name)?.name ?? ""]),
  );
  const provider = resources.length > 0 ? `${toLiteral(providers)}[?k].orValue("")` : '""';
  const hasPrefix = `k.startsWith(${toLiteral(DEVICE_RESOURCE_PREFIX)})`;
  const name = ifElse(hasPrefix, `k.substring(${DEVICE_RESOURCE_PREFIX.length})`, provider);
  const keyPasses = `!k.contains("/") || [${name}].all(c, ${anyOf(['c == ""', predicate("c")])})`;
  const listPasses = (list: Cel): Cel =>
    `(size(${list}) <= ${MAX_CONTAINER_RESOURCES} && ${list}.all(k, ${keyPasses}))`;
  return allOf(RESOURCE_LISTS.map((pattern) => forEveryValue("object", pattern, listPasses, MAX_LIST_ITEMS)));
}

/** The resources of a webhook entry, and the condition under which it calls the webhook. */
export interface CallCondition {
  readonly resources: readonly GroupResource[];
  readonly expression: Cel;
}

/** Returns the condition that holds if `getCondition` does for any of `references` in the request's resource. */
export function combineReferences(
  references: readonly Reference[],
  getCondition: (reference: Reference) => Cel,
): CallCondition {
  const byResource = Map.groupBy(references, ({ resource }) => resource);
  return dispatchByResource([...byResource.keys()], (resource) =>
    anyOf((byResource.get(resource) ?? []).map(getCondition)),
  );
}

/** Returns the condition that is `getCondition` of the request's resource. Resources where it is false are left out. */
export function dispatchByResource<R extends GroupResource>(
  resources: readonly R[],
  getCondition: (resource: R) => Cel,
): CallCondition {
  const branches = resources.map((api) => ({ api, value: getCondition(api) })).filter(({ value }) => value !== FALSE);
  // Several groups can have a resource of one name, such as podgroups.
  const isAmbiguous = new Set(branches.map(({ api }) => api.resource)).size < branches.length;
  const subject = isAmbiguous
    ? '(request.resource.group + "/" + request.resource.resource)'
    : "request.resource.resource";
  const cases = branches.map(({ api, value }) => ({
    name: isAmbiguous ? `${api.group}/${api.resource}` : api.resource,
    value,
  }));
  return { resources: branches.map(({ api }) => api), expression: switchOn(subject, cases) };
}
