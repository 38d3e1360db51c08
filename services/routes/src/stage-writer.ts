// Writes the webhook configurations of one stage.
import { ApiError } from "@classgate/kube";
import {
  AKS_ENFORCER_ANNOTATION,
  type ChartInput,
  CONFIGURATION_NAMES,
  type Configuration,
  createDisabledEntries,
  createTermsAnnotation,
  type EntrySet,
  getConfigurationApi,
  listMainWebhooks,
  listShardNames,
  planWrites,
  type RouteEntry,
  readChartInput,
  type ShardWrite,
  type Stage,
  type StageState,
} from "@classgate/routes";
import pLimit from "p-limit";
import { RejectedRulesError } from "./errors.ts";
import {
  createMetadata,
  FIELD_MANAGER,
  type ManagedContext,
  type ManagedObject,
  ManagedObjects,
} from "./managed-objects.ts";

type StoredConfiguration = ManagedObject & Configuration;

export interface Target extends StageState {
  readonly chart: ChartInput;
  readonly main: StoredConfiguration;
  readonly shards: readonly StoredConfiguration[];
}

export class StageWriter {
  readonly stage: Stage;
  readonly #mains: readonly ManagedObjects<StoredConfiguration>[];
  readonly #shards: ManagedObjects<StoredConfiguration>;
  /** The entry sets whose last plan was written completely. */
  readonly #settledSets = new Set<EntrySet>();
  readonly #lockMain = pLimit(1);
  /** The sequence number of the newest plan for which the fallback entries were written. */
  #fallbackSequence = 0;
  #lastChart: { uid: string | undefined; chart: ChartInput } | undefined;

  constructor(context: ManagedContext, stage: Stage) {
    const api = getConfigurationApi(stage);
    this.stage = stage;
    this.#mains = CONFIGURATION_NAMES.map(
      (name) => new ManagedObjects(context, { ...api, fieldSelector: `metadata.name=${name}` }),
    );
    const labelSelector = "app.kubernetes.io/name=classgate,app.kubernetes.io/component=routes";
    this.#shards = new ManagedObjects(context, { ...api, labelSelector });
  }

  get collections(): readonly ManagedObjects<StoredConfiguration>[] {
    return [...this.#mains, this.#shards];
  }

  /**
   * Returns the chart's configuration, which is `activeName` if both exist, and its shards. Returns undefined if there
   * is none: deleting the configurations is how Classgate is switched off, so the controller never creates one.
   */
  findTarget(activeName: string | undefined): Target | undefined {
    const main = this.findMain(activeName);
    if (!main) return undefined;
    const names = listShardNames(main.metadata.name);
    const shards = this.#shards.list().filter(({ metadata }) => names.includes(metadata.name));
    return { main, shards, chart: this.#readChart(main) };
  }

  #readChart(main: StoredConfiguration): ChartInput {
    const { uid } = main.metadata;
    try {
      this.#lastChart = { uid, chart: readChartInput(main) };
    } catch (error) {
      // An edit that breaks an annotation must not freeze the routes.
      if (this.#lastChart?.uid !== uid) throw error;
    }
    return (this.#lastChart as { chart: ChartInput }).chart;
  }

  /** Returns the chart's configuration named `activeName`, or else the one under its other name. */
  findMain(activeName: string | undefined): Target["main"] | undefined {
    const mains = this.#mains.flatMap((objects) => objects.list());
    return mains.find(({ metadata }) => metadata.name === activeName) ?? mains[0];
  }

  /** Stores `entries` in the shards of `entrySet`. Returns false if outdated entries remain for the next call to remove. */
  async writeShards(target: Target, entrySet: EntrySet, entries: readonly RouteEntry[]): Promise<boolean> {
    const isSettled = this.#settledSets.delete(entrySet);
    const { writes, isComplete } = await planWrites({ ...target, isSettled }, entrySet, entries);
    for (const write of writes) {
      await this.#writeShard(target, write).catch((error) => {
        throw attributeRejection(error, write);
      });
    }
    this.#settledSets.add(entrySet);
    return isComplete;
  }

  /**
   * Stores the chart's entries and `fallbackEntries` in the chart's configuration, for the plan with the number
   * `sequence`. Without `fallbackEntries`, the shards must hold that plan, and the fallback of an older one is removed.
   */
  writeMain({ metadata }: Target["main"], sequence: number, fallbackEntries?: RouteEntry[]): Promise<void> {
    return this.#lockMain(async () => {
      if (sequence < this.#fallbackSequence || (sequence === this.#fallbackSequence && !fallbackEntries)) return;
      if (fallbackEntries) this.#fallbackSequence = sequence;
      const main = this.findMain(metadata.name);
      // A configuration that has replaced it has no shards yet, and needs its own entries until the next plan.
      if (!main || main.metadata.uid !== metadata.uid) return;
      const chart = this.#readChart(main);
      await this.#putMain({ ...main, webhooks: listMainWebhooks(chart, main, fallbackEntries) }, chart);
    });
  }

  /** Disables the chart's other configuration, which a GitOps tool may not prune, and deletes the shards of no target. */
  async disableOthers(target: Target | undefined): Promise<void> {
    const activeName = target?.main.metadata.name;
    for (const objects of this.#mains) {
      for (const main of objects.list().filter(({ metadata }) => metadata.name !== activeName))
        await this.#putMain({ ...main, webhooks: createDisabledEntries(main) });
    }
    const stale = CONFIGURATION_NAMES.filter((name) => name !== activeName).flatMap((name) => listShardNames(name));
    for (const { metadata } of this.#shards.list())
      if (stale.includes(metadata.name)) await this.#shards.delete(metadata.name);
  }

  async #writeShard({ main }: Target, { name, entries }: ShardWrite): Promise<void> {
    const webhooks = entries.map(({ webhook }) => webhook);
    if (webhooks.length === 0) return this.#shards.delete(name);
    const current = this.#shards.get(name);
    const metadata = {
      ...createMetadata(name, current, getConfigurationApi(this.stage).kind, main),
      annotations: { ...current?.metadata.annotations, [AKS_ENFORCER_ANNOTATION]: "true" },
      // No other client manages a shard, and tracking its fields would add a third to each write.
      ...(current && { managedFields: [{}] }),
    };
    await this.#shards.put({ metadata, webhooks }, (shard) => [shard.metadata.ownerReferences, shard.webhooks]);
  }

  async #putMain(main: StoredConfiguration, chart?: ChartInput): Promise<void> {
    const annotations = { ...main.metadata.annotations, ...createTermsAnnotation(main.webhooks ?? []) };
    const objects = this.#getObjects(main.metadata.name);
    const stored = await objects.put(
      { ...main, metadata: { ...main.metadata, annotations } },
      ({ webhooks }) => webhooks,
    );
    const { own = [], others = [] } = Object.groupBy(stored?.metadata.managedFields ?? [], ({ manager }) =>
      manager === FIELD_MANAGER ? "own" : "others",
    );
    // A field that the controller owns makes a server-side apply of another value fail with a conflict.
    const ownsChartField = own.some(
      ({ fieldsV1 }) =>
        chart?.entries.some(({ role, webhook }) => {
          const fields = Object.keys(fieldsV1?.["f:webhooks"]?.[`k:${JSON.stringify({ name: webhook.name })}`] ?? {});
          return fields.some((field) => role !== "creates" || field !== "f:objectSelector");
        }) ?? true,
    );
    if (stored && ownsChartField) await objects.setManagedFields(stored, others);
  }

  #getObjects(mainName: string): ManagedObjects<StoredConfiguration> {
    return this.#mains[
      (CONFIGURATION_NAMES as readonly string[]).indexOf(mainName)
    ] as ManagedObjects<StoredConfiguration>;
  }
}

/** Returns a `RejectedRulesError` if `error` names the entries of some rules in `write`, and otherwise `error`. */
function attributeRejection(error: unknown, { entries }: ShardWrite): unknown {
  if (!(error instanceof ApiError)) return error;
  const rejections = error.causes.flatMap(({ field = "", message = "" }): [string, string][] => {
    const group = entries[Number(/^webhooks\[(\d+)\]/.exec(field)?.[1])]?.group;
    return group ? [[group.blocksDigest, `the API server rejected its match condition: ${message.slice(-200)}`]] : [];
  });
  return rejections.length > 0 ? new RejectedRulesError(new Map(rejections), error) : error;
}
