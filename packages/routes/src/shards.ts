// Distributes generated entries over webhook configurations of their own, the shards. A change rewrites only the shards
// whose entries changed, and never the chart's configuration, whose conditions the API server would compile again.
import { isDeepStrictEqual } from "node:util";
import type { ChartInput } from "./chart-input.ts";
import type { RouteEntry } from "./entries.ts";
import { routeLimits } from "./limits.ts";
import { createYield } from "./time-slice.ts";
import { type Configuration, getCaBundle, MATCHES_NOTHING, type Webhook } from "./webhook.ts";

/**
 * Each stage has separate shards for `routes`, which cover creates, and for `copies` of the chart's entries for updates
 * and workloads. Copies are large and rarely change, so routes are written without waiting for them.
 */
export const ENTRY_SETS = ["routes", "copies"] as const;
export type EntrySet = (typeof ENTRY_SETS)[number];

/** The entries to store in one shard. A shard with no entries is deleted. */
export interface ShardWrite {
  readonly name: string;
  readonly entries: readonly RouteEntry[];
}

export interface StageState {
  /** The chart's configuration. */
  readonly main: Configuration;
  readonly shards: readonly Configuration[];
  /** True if every write of the previous plan succeeded, so that the entries which it retained are no longer needed. */
  readonly isSettled?: boolean;
}

const OUTDATED_PREFIX = "outdated-";

/** Returns the names of the shards of the chart's configuration `mainName`: those of `entrySet`, or all. */
export function listShardNames(mainName: string, entrySet?: EntrySet): string[] {
  const names = Array.from({ length: routeLimits.shardCount }, (_, index) => `${mainName}-routes-${index}`);
  if (entrySet === undefined) return names;
  return entrySet === "routes" ? names.slice(0, names.length / 2) : names.slice(names.length / 2);
}

/** Returns the entries of `main`: the chart's, of which those that routes replace are disabled, and then `added`. */
export function listMainWebhooks(chart: ChartInput, main: Configuration, added: readonly RouteEntry[] = []): Webhook[] {
  const chartWebhooks = chart.entries.map(({ role, webhook }) =>
    role === "creates" ? { ...webhook, objectSelector: MATCHES_NOTHING } : webhook,
  );
  return [...chartWebhooks, ...added.map(({ webhook }) => webhook)].map((webhook) => completeWebhook(webhook, main));
}

/** Returns `webhook` as the API server stores it in `main` or one of its shards. */
function completeWebhook(webhook: Webhook, main: Configuration): Webhook {
  const caBundle = getCaBundle(main);
  const { caBundle: _, ...clientConfig } = webhook.clientConfig;
  return {
    namespaceSelector: {},
    objectSelector: {},
    ...webhook,
    clientConfig: { ...clientConfig, ...(caBundle && { caBundle }) },
  };
}

/**
 * Returns the writes that move the shards of `entrySet` towards `entries`, in order. No request is uncovered between two
 * writes: a shard keeps its outdated entries until every new entry is stored. Those are removed by the writes of the
 * next call, which is needed if `isComplete` is false.
 */
export async function planWrites(
  { main, shards, isSettled }: StageState,
  entrySet: EntrySet,
  entries: readonly RouteEntry[],
): Promise<{ writes: ShardWrite[]; isComplete: boolean }> {
  const yieldIfDue = createYield();
  const live = new Map(shards.map(({ metadata, webhooks = [] }) => [metadata.name, webhooks]));
  const names = listShardNames(main.metadata.name, entrySet);
  const assigned = await assignEntries(entries, entrySet, names, live, getCaBundle(main)?.length ?? 0);
  const isRetained = ({ name }: Webhook): boolean => !(isSettled && name.startsWith(OUTDATED_PREFIX));
  const additions: (ShardWrite & { outdated: Webhook[] })[] = [];
  const removals: ShardWrite[] = [];
  for (const name of names) {
    const desired = (assigned.get(name) ?? []).map((entry) => ({
      ...entry,
      webhook: completeWebhook(entry.webhook, main),
    }));
    const stored = live.get(name) ?? [];
    const { isChanged, outdated } = compareEntries(stored, desired);
    if (isChanged) additions.push({ name, entries: desired, outdated: outdated.filter(isRetained) });
    else if (outdated.length > 0 || (live.has(name) && stored.length === 0)) removals.push({ name, entries: desired });
    await yieldIfDue();
  }
  const retaining = additions.slice(0, -1).map(({ outdated, ...write }) => {
    const retained = outdated.map((webhook, index) => ({
      webhook: completeWebhook({ ...webhook, name: `${OUTDATED_PREFIX}${index}.classgate.dev` }, main),
    }));
    return { ...write, entries: [...write.entries, ...retained] };
  });
  return {
    writes: [...retaining, ...additions.slice(-1), ...removals],
    isComplete: additions.slice(0, -1).every(({ outdated }) => outdated.length === 0),
  };
}

/** Returns whether any of `desired` is not stored, and the `stored` entries that cover something else than those. */
function compareEntries(
  stored: readonly Webhook[],
  desired: readonly RouteEntry[],
): { isChanged: boolean; outdated: Webhook[] } {
  const remaining = new Map(stored.map((webhook) => [webhook.name, webhook]));
  let isChanged = false;
  for (const { webhook } of desired) {
    const current = remaining.get(webhook.name);
    const isEqual = isDeepStrictEqual(current, webhook);
    isChanged ||= !isEqual;
    if (isEqual || (current && hasSameCoverage(current, webhook))) remaining.delete(webhook.name);
  }
  return { isChanged, outdated: [...remaining.values()] };
}

/** True if two entries differ only in how they reach the webhook, as after a change of the CA bundle. */
function hasSameCoverage(a: Webhook, b: Webhook): boolean {
  return isDeepStrictEqual({ ...a, clientConfig: null }, { ...b, clientConfig: null });
}

/** Returns the entries of each of the shards `names`. An entry stays where it is, or goes to the first with space. */
async function assignEntries(
  entries: readonly RouteEntry[],
  entrySet: EntrySet,
  names: readonly string[],
  live: ReadonlyMap<string, readonly Webhook[]>,
  caBytes: number,
): Promise<Map<string, RouteEntry[]>> {
  const { maxConfigurationBytes, shardStepBytes } = routeLimits;
  const step = shardStepBytes[entrySet];
  const yieldIfDue = createYield();
  const locations = new Map(names.flatMap((shard) => live.get(shard)?.map(({ name }) => [name, shard] as const) ?? []));
  const sizes = new Map<string, number>();
  const getSize = (name: string): number => sizes.get(name) ?? 0;
  const targets = new Map<RouteEntry, string>();
  const assign = (entry: RouteEntry, bytes: number, name: string): void => {
    targets.set(entry, name);
    sizes.set(name, getSize(name) + bytes);
  };

  const unassigned: [RouteEntry, number][] = [];
  for (const entry of entries) {
    const bytes = estimateBytes(entry.webhook) + caBytes;
    const location = locations.get(entry.webhook.name);
    if (location && getSize(location) + bytes <= maxConfigurationBytes) assign(entry, bytes, location);
    else unassigned.push([entry, bytes]);
    await yieldIfDue();
  }
  for (const [entry, bytes] of unassigned) {
    // Always choosing the smallest shard would spread a few new entries over many, and each would be compiled again.
    const minBytes = Math.min(...names.map(getSize)) + bytes;
    const capacity = Math.min(Math.ceil(minBytes / step) * step, maxConfigurationBytes);
    const name = names.find((name) => getSize(name) + bytes <= capacity);
    if (name === undefined)
      throw new RangeError(`webhook entry ${entry.webhook.name} of ${bytes} bytes fits in no configuration`);
    assign(entry, bytes, name);
    await yieldIfDue();
  }
  return Map.groupBy(entries, (entry) => targets.get(entry) as string);
}

const ruleBytes = new WeakMap<object, number>();
/** An entry's name, client configuration and other short fields. */
const FIXED_BYTES = 400;

/** Returns about the size of `webhook` as JSON, without serializing the long parts that many entries share. */
function estimateBytes({ rules = [], namespaceSelector, matchConditions = [] }: Webhook): number {
  const otherBytes =
    ruleBytes.getOrInsertComputed(rules, () => JSON.stringify(rules).length) +
    JSON.stringify(namespaceSelector ?? {}).length;
  return matchConditions.reduce(
    (bytes, { expression }) => bytes + Buffer.byteLength(expression),
    FIXED_BYTES + otherBytes,
  );
}
