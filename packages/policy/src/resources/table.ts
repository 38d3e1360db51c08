// The table of policy resources. Watches, entries, RBAC, history and `export` derive from it.
import { compileDefinition } from "../class-definition/compile.ts";
import { isObject, type JsonObject } from "../json.ts";
import { createCustomKind, getDefinitionName } from "../kinds/custom.ts";
import type { ClassResource } from "../kinds/kind.ts";
import { classKinds } from "../kinds/table.ts";
import type { PolicyStore } from "../policy-store.ts";
import { type ClassEntry, defineClassResource } from "./class.ts";
import { type ClassDefinitionEntry, classDefinitions } from "./class-definition.ts";
import { type ClassGrantEntry, classGrants } from "./class-grant.ts";
import { type ClassPolicyEntry, classPolicies } from "./class-policy.ts";
import { type ClassQuotaEntry, classQuotas } from "./class-quota.ts";
import { type NamespaceEntry, namespaces } from "./namespace.ts";
import type { PolicyResource } from "./resource.ts";
import { type TenantEntry, tenants } from "./tenant.ts";

/** Records that a resource's API exists but cannot be listed. `name` is the name of that resource. */
export interface OutageEntry {
  name: string;
  reason: string;
}

/** Not an API: a source adds these entries itself. */
export const OUTAGES = "outages";

interface Entries {
  tenants: TenantEntry;
  namespaces: NamespaceEntry;
  classpolicies: ClassPolicyEntry;
  classgrants: ClassGrantEntry;
  classquotas: ClassQuotaEntry;
  classdefinitions: ClassDefinitionEntry;
  [OUTAGES]: OutageEntry;
  [resource: ClassResource]: ClassEntry;
}

export type Resource = keyof Entries;
export type EntryOf<R extends Resource> = Entries[R];
export type Entry = EntryOf<Resource>;
export type WatchedResource = PolicyResource<Resource, Entry>;

export const policyResources: readonly WatchedResource[] = [
  tenants,
  namespaces,
  classPolicies,
  classGrants,
  classQuotas,
  classDefinitions,
  ...classKinds.filter(({ nameOnly }) => !nameOnly).map(defineClassResource),
];

/** Returns the resource of the classes of `definition`, or undefined if they are only names. */
export function getCustomClassResource(definition: ClassDefinitionEntry): WatchedResource | undefined {
  return definition.classResource && defineClassResource(compileDefinition(definition));
}

/** Returns `policyResources`, and the class resources of the definitions in `policy`. */
export function listPolicyResources(policy: PolicyStore): WatchedResource[] {
  return [...policyResources, ...policy.list("classdefinitions").flatMap((each) => getCustomClassResource(each) ?? [])];
}

type EntryCodec = Pick<WatchedResource, "getRelevantPart" | "toEntry" | "isEntry">;

const outages: EntryCodec = {
  getRelevantPart: (entry) => entry as JsonObject,
  toEntry: ({ name, reason }) => ({ name: String(name), reason: String(reason) }),
  isEntry: ({ reason }) => typeof reason === "string",
};

const codecs = new Map<string, EntryCodec>([
  [OUTAGES, outages],
  ...policyResources.map((row) => [row.resource, row] as const),
]);

const customClasses: EntryCodec = defineClassResource({ ...createCustomKind(""), apiResource: "" });

function findCodec(resource: string): EntryCodec | undefined {
  return codecs.get(resource) ?? (getDefinitionName(resource) ? customClasses : undefined);
}

/** A later release may write resources that this one does not know. */
export function isResource(resource: string): resource is Resource {
  return findCodec(resource) !== undefined;
}

export function getRelevantPart(resource: Resource, object: unknown, tenantLabel: string): JsonObject {
  return (findCodec(resource) as EntryCodec).getRelevantPart(object, tenantLabel);
}

/** Returns the store's entry for `object`, which is a whole object or its relevant part. */
export function toEntry<R extends Resource>(resource: R, object: unknown, tenantLabel: string): EntryOf<R> {
  return (findCodec(resource) as EntryCodec).toEntry(
    getRelevantPart(resource, object, tenantLabel),
    tenantLabel,
  ) as EntryOf<R>;
}

/** A shallow check that `value`, received from NATS, is an entry of `resource`. */
export function isEntry(resource: string, value: unknown): value is Entry {
  return isObject(value) && typeof value.name === "string" && findCodec(resource)?.isEntry(value) === true;
}
