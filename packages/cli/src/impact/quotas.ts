// Recounts the stored pods and claims under the live and the proposed ClassQuotas.
import { isDeepStrictEqual } from "node:util";
import { type KubeClient, listPages } from "@classgate/kube";
import {
  type ClassQuotaEntry,
  escapeUnprintable,
  getQuotaGroup,
  type PolicyStore,
  type QuotaConsumer,
  quotaKinds,
} from "@classgate/policy";
import {
  checkRequirements,
  describeGroup,
  type GroupDescription,
  getObjectUsage,
  type QuotaRequest,
  UsageCounter,
} from "@classgate/quota";
import { sortGroups } from "../quota/groups.ts";
import { formatGroupTable } from "../quota/text.ts";
import { formatCount } from "../terminal/print.ts";

export interface QuotaImpact {
  /** Each has only the limits that it would exceed. */
  exceeded: (GroupDescription & { isNew: boolean })[];
  /** Stored pods that omit a request or a limit which a proposed quota requires, so their replacements violate it. */
  incompletePods: { namespace: string; podCount: number; enforcement: string; isNew: boolean; message: string }[];
}

interface QuotaComparison {
  live: PolicyStore;
  proposed: PolicyStore;
  /** The ClassQuotas in the input. They are examined even if they are unchanged. */
  proposedNames: ReadonlySet<string>;
  /** If set, only the groups of this namespace are examined. */
  namespace: string | undefined;
}

/** For more namespaces than this, one cluster-wide list is cheaper. */
const MAX_NAMESPACED_LISTS = 20;

/** Returns what would violate the quotas that the proposal affects, or undefined if it affects none. */
export async function computeQuotaImpact(
  client: KubeClient,
  comparison: QuotaComparison,
): Promise<QuotaImpact | undefined> {
  const { live, proposed } = comparison;
  const membersByQuota = new Map<ClassQuotaEntry, Set<string>>();
  for (const quota of proposed.list("classquotas")) {
    const members = listAffectedNamespaces(comparison, quota);
    if (members.size > 0) membersByQuota.set(quota, members);
  }
  if (membersByQuota.size === 0) return undefined;
  const quotas = [...membersByQuota.keys()];
  const namespaces = new Set(membersByQuota.values().flatMap((names) => names.values()));
  const [before, after] = [createCounter(live, quotas), createCounter(proposed, quotas)];
  const incompletePods = new Map<string, QuotaImpact["incompletePods"][number]>();

  const consumers = new Set(quotas.flatMap(({ items }) => items.map(({ key }) => quotaKinds[key].consumer)));
  for await (const { namespace, request } of listStoredObjects(client, consumers, namespaces)) {
    for (const counter of [before, after]) counter.addObjects(namespace, request.usage);
    for (const [{ name, enforcement }, members] of membersByQuota) {
      const message = members.has(namespace) && findOmission(after, name, namespace, request);
      if (!message) continue;
      const isNew =
        !findOmission(before, name, namespace, request) || before.getQuota(name)?.enforcement !== enforcement;
      incompletePods.getOrInsert(`${namespace} ${message}`, { namespace, podCount: 0, enforcement, isNew, message })
        .podCount++;
    }
  }
  const exceeded = [...membersByQuota].flatMap(([quota, members]) =>
    [...new Set(members.values().map((name) => after.getGroupOf(quota, name)))].flatMap((group) =>
      group === undefined ? [] : compareGroup(before, after, quota, group),
    ),
  );
  return { exceeded: sortGroups(exceeded), incompletePods: [...incompletePods.values()] };
}

/** True if `impact` has a new violation under `deny` or, if `isStrict`, any violation. */
export function hasQuotaFindings({ exceeded, incompletePods }: QuotaImpact, isStrict: boolean): boolean {
  return [...exceeded, ...incompletePods].some(
    ({ isNew, enforcement }) => isStrict || (isNew && enforcement === "deny"),
  );
}

export function describeQuotaImpact({ exceeded, incompletePods }: QuotaImpact): string[] {
  const omissions = incompletePods.map(({ namespace, podCount, message }) =>
    escapeUnprintable(
      `${formatCount(podCount, "pod")} in ${namespace} would violate a quota when recreated: ${message}`,
    ),
  );
  if (exceeded.length === 0) return ["No group would be over a quota.", ...omissions];
  const existingCount = exceeded.filter(({ isNew }) => !isNew).length;
  const existing = existingCount > 0 ? `, and ${existingCount} would still be` : "";
  const total = `${formatCount(exceeded.length - existingCount, "group")} would newly be over a quota${existing}. Nothing is evicted.`;
  return [formatGroupTable(exceeded), "", total, ...omissions];
}

/** Returns the namespaces that are or would be in a group of `quota` whose limits or members the proposal changes. */
function listAffectedNamespaces(
  { live, proposed, proposedNames, namespace }: QuotaComparison,
  quota: ClassQuotaEntry,
): Set<string> {
  const liveQuota = live.get("classquotas", quota.name);
  const getGroup = (policy: PolicyStore, entry: ClassQuotaEntry | undefined, name: string): string | undefined => {
    const stored = policy.getNamespace(name);
    return entry && stored && getQuotaGroup(entry, stored, policy.excludedNamespaces);
  };
  const memberships = proposed
    .listNamespaces()
    .map(({ name }) => ({ name, from: getGroup(live, liveQuota, name), to: getGroup(proposed, quota, name) }));
  const isProposed = proposedNames.has(quota.name) || !isDeepStrictEqual(liveQuota, quota);
  const groups = new Set(
    memberships.flatMap(({ from, to }) => (to !== undefined && (isProposed || from !== to) ? to : [])),
  );
  const selectedGroups =
    namespace === undefined ? groups : groups.intersection(new Set([getGroup(proposed, quota, namespace)]));
  return new Set(
    memberships.flatMap(({ name, from, to }) =>
      [from, to].some((group) => group !== undefined && selectedGroups.has(group)) ? name : [],
    ),
  );
}

function createCounter(policy: PolicyStore, quotas: readonly ClassQuotaEntry[]): UsageCounter {
  const counter = new UsageCounter(policy.excludedNamespaces);
  for (const { name, labels } of policy.listNamespaces()) counter.setNamespace(name, labels);
  for (const { name } of quotas) counter.setQuota(name, policy.get("classquotas", name));
  return counter;
}

/** Yields each object of `consumers` in `namespaces` that a quota can count. */
async function* listStoredObjects(
  client: KubeClient,
  consumers: Iterable<QuotaConsumer>,
  namespaces: ReadonlySet<string>,
): AsyncGenerator<{ namespace: string; request: QuotaRequest }> {
  const scopes = namespaces.size > MAX_NAMESPACED_LISTS ? [undefined] : [...namespaces];
  const collections = [...consumers].flatMap((resource) =>
    scopes.map((namespace) => ({ group: "", versions: ["v1"], resource, namespace })),
  );
  for (const collection of collections) {
    for await (const { items } of listPages(client, collection)) {
      for (const object of items) {
        const { namespace = "" } = object.metadata;
        const usage = namespaces.has(namespace) && getObjectUsage(collection.resource, object);
        if (usage) yield { namespace, request: { object, usage } };
      }
    }
  }
}

function findOmission(
  counter: UsageCounter,
  quotaName: string,
  namespace: string,
  request: QuotaRequest,
): string | undefined {
  const quota = counter.getQuota(quotaName);
  return quota && counter.getGroupOf(quota, namespace) !== undefined
    ? checkRequirements(quota, request)?.message
    : undefined;
}

/** Returns `group` with the limits that it would exceed, or an empty list. It is new unless the same excess exists now. */
function compareGroup(
  before: UsageCounter,
  after: UsageCounter,
  { name, enforcement }: ClassQuotaEntry,
  group: string,
): QuotaImpact["exceeded"] {
  const [current, next] = [before, after].map((counter) => {
    const quota = counter.getQuota(name);
    return quota && describeGroup(quota, group, counter.getGroups(name).get(group)?.used);
  });
  const limits = next?.limits.filter(({ isExceeded }) => isExceeded) ?? [];
  if (!next || limits.length === 0) return [];
  const isNew =
    current?.enforcement !== enforcement ||
    limits.some((limit) => !current.limits.some((other) => isDeepStrictEqual(limit, other)));
  return [{ ...next, limits, isNew }];
}
