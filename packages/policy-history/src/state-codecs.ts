// The cache's entries may change with any release, but stored events may not. These codecs convert between the two. There
// is one for each policy resource, so a new resource does not compile without its own.

import type {
  ClassDefinitionState,
  ClassGrantState,
  ClassPolicyState,
  ClassQuotaState,
  ClassState,
  EntryState,
  NamespaceState,
  OutageState,
  TenantState,
} from "@classgate/audit-events";
import { CLUSTER_OWNER, type EventOwner } from "@classgate/audit-events";
import {
  type ClassDefinitionEntry,
  type ClassEntry,
  type ClassGrantEntry,
  type ClassPolicyEntry,
  type ClassQuotaEntry,
  type ClassResource,
  type Entry,
  type EntryOf,
  formatGroupResource,
  isResource,
  listRuleNames,
  type NamespaceEntry,
  type OutageEntry,
  quote,
  type Resource,
  type TenantEntry,
} from "@classgate/policy";

export interface StateCodec<E = Entry, S = EntryState> {
  /** True if its changes are attributed to a user. */
  readonly authored: boolean;
  toState(entry: E): S;
  /** Returns an entry that evaluates as the recorded one did. */
  toEntry(name: string, state: S): E;
  /** Returns the version of the event types that can represent `state`. */
  version(state: S): 1 | 2 | 3;
  holder(name: string, state: S): EventOwner;
  /** Returns the classes that the entry is or names explicitly. */
  classes(name: string, state: S): readonly string[];
  /** Returns the namespaces that the entry is or names explicitly. */
  namespaces(name: string, state: S): readonly string[];
  describe(state: S): string;
}

const codecDefaults = { authored: false, holder: () => CLUSTER_OWNER, classes: () => [], namespaces: () => [] };

/** Returns a `toState` that copies `fields` from an entry, in that order. */
function pickFields<E, S>(...fields: (keyof E & keyof S)[]): (entry: E) => S {
  return (entry) => Object.fromEntries(fields.map((field) => [field, entry[field]])) as S;
}

const ruleCodecDefaults = {
  ...codecDefaults,
  authored: true,
  classes: (_name: string, { rules }: Pick<TenantState, "rules">) =>
    Object.values(rules as TenantEntry["rules"]).flatMap(listRuleNames),
  describe: ({ generation, rules }: Pick<TenantState, "generation" | "rules">) =>
    `generation ${generation}, rules for ${Object.keys(rules).join(", ") || "nothing"}`,
};

const tenants: StateCodec<TenantEntry, TenantState> = {
  ...ruleCodecDefaults,
  toState: ({ uid, generation, labels, owners, rules }) =>
    ({ uid, generation, labels, owners: owners.map(({ kind, name }) => ({ kind, name })), rules }) as TenantState,
  toEntry: (name, state) => ({ name, forceTenantPrefix: false, problems: [], ...state }) as TenantEntry,
  version: () => 1,
  holder: (tenant) => ({ tenant }),
};

const namespaces: StateCodec<NamespaceEntry, NamespaceState> = {
  ...codecDefaults,
  authored: true,
  toState: pickFields("tenant", "labels", "closed"),
  toEntry: (name, state) => ({ name, ...state }) as NamespaceEntry,
  version: ({ tenant }) => (tenant === null ? 2 : 1),
  holder: (namespace, { tenant }) => (tenant === null ? { tenant, namespace } : { tenant }),
  namespaces: (name) => [name],
  describe: ({ tenant }) => `belongs to ${tenant === null ? "no tenant" : `tenant ${quote(tenant)}`}`,
};

const classpolicies: StateCodec<ClassPolicyEntry, ClassPolicyState> = {
  ...ruleCodecDefaults,
  toState: pickFields(
    "uid",
    "generation",
    "namespaceSelector",
    "tenantSelector",
    "hasInvalidSelector",
    "fallback",
    "weight",
    "contact",
    "rules",
  ),
  toEntry: (name, state) => ({ name, problems: [], ...state }) as ClassPolicyEntry,
  version: () => 2,
};

const classgrants: StateCodec<ClassGrantEntry, ClassGrantState> = {
  ...codecDefaults,
  authored: true,
  toState: ({
    uid,
    generation,
    namespaces,
    tenants,
    namespaceSelector,
    serviceAccounts,
    classes,
    expires,
    reason,
  }) => ({
    ...(namespaceSelector && { namespaceSelector: { ...namespaceSelector } }),
    ...{ uid, generation, namespaces, tenants, serviceAccounts, reason },
    classes: classes as ClassGrantState["classes"],
    expires: expires === undefined ? undefined : new Date(expires).toISOString(),
  }),
  toEntry: (name, { expires, ...state }) =>
    ({ name, problems: [], ...state, ...(expires && { expires: Date.parse(expires) }) }) as ClassGrantEntry,
  version: () => 2,
  classes: (_name, { classes }) => Object.values(classes).flat(),
  namespaces: (_name, state) => state.namespaces ?? [],
  describe({ generation, classes, expires }) {
    const granted = Object.values(classes).flat().map(quote).join(", ") || "nothing";
    return `generation ${generation}, grants ${granted}${expires ? ` until ${expires}` : ""}`;
  },
};

const classquotas: StateCodec<ClassQuotaEntry, ClassQuotaState> = {
  ...codecDefaults,
  authored: true,
  toState: pickFields(
    "uid",
    "generation",
    "namespaceSelector",
    "groupBy",
    "enforcement",
    "failurePolicy",
    "items",
    "problems",
  ),
  toEntry: (name, state) => ({ name, ...state }) as ClassQuotaEntry,
  version: () => 3,
  classes: (_name, { items }) => items.flatMap(({ names = [], overflowClass = [] }) => names.concat(overflowClass)),
  describe: ({ generation, items }) =>
    `generation ${generation}, limits for ${[...new Set(items.map(({ key }) => key))].join(", ") || "nothing"}`,
};

const classdefinitions: StateCodec<ClassDefinitionEntry, ClassDefinitionState> = {
  ...codecDefaults,
  authored: true,
  toState: pickFields("uid", "generation", "kind", "classResource", "clusterDefault", "references", "problems"),
  toEntry: (name, state) => ({ name, ...state }) as ClassDefinitionEntry,
  version: () => 3,
  describe({ generation, kind, references }) {
    const referrers = new Set(references.map(({ resource }) => formatGroupResource(resource)));
    return `generation ${generation}, kind ${kind}, named in ${[...referrers].join(", ") || "nothing"}`;
  },
};

const outages: StateCodec<OutageEntry, OutageState> = {
  ...codecDefaults,
  toState: pickFields("reason"),
  toEntry: (name, state) => ({ name, ...state }),
  version: () => 2,
  describe: ({ reason }) => `cannot be listed: ${reason}`,
};

const classes: StateCodec<ClassEntry, ClassState> = {
  ...codecDefaults,
  toState: pickFields("labels", "clusterDefault", "value", "preempts", "replacedBy", "closed"),
  toEntry: (name, state) => ({ name, created: "", object: {}, ...state }) as ClassEntry,
  version: () => 1,
  classes: (name) => [name],
  describe: ({ value, clusterDefault, replacedBy }) =>
    [
      value !== undefined && `value ${value}`,
      clusterDefault && "cluster default",
      replacedBy && `replaced by ${quote(replacedBy)}`,
    ]
      .filter(Boolean)
      .join(", "),
};

const codecs: { [R in Exclude<Resource, ClassResource>]: StateCodec<EntryOf<R>> } = {
  tenants,
  namespaces,
  classpolicies,
  classgrants,
  classquotas,
  classdefinitions,
  outages,
};

/** Returns the codec of `resource`, or undefined for a resource of a later release. */
export function getStateCodec(resource: string): StateCodec | undefined {
  if (!isResource(resource)) return undefined;
  return resource in codecs ? codecs[resource as keyof typeof codecs] : classes;
}
