// One reconciliation: plan the routes, write them, and fall back to calling the webhook if either step fails.
// Planning, the mutating routes, the validating routes and the copies form a pipeline in which each step takes the newest
// plan. The mutating routes alone enforce a revocation, so a revocation waits for no earlier write of the later steps.

import { getErrorMessage, runWithAbortScope, sleep } from "@classgate/async";
import type { PolicyStore } from "@classgate/policy";
import {
  ACTIVE_CONFIGURATION_ANNOTATION,
  createConditionCache,
  type EntrySet,
  encodeReport,
  getGenerationId,
  listRuleGenerationIds,
  type Plan,
  planRoutes,
  REPORT_NAME,
  type Report,
  type RouteEntry,
  type RouteSettings,
  renderEntries,
  renderFallbackEntries,
} from "@classgate/routes";
import pDebounce from "p-debounce";
import { AdmissionPolicies } from "./admission-policies.ts";
import { isRejection, isRetriedAtOnce, RejectedRulesError } from "./errors.ts";
import { type ManagedContext, type ManagedObject, ManagedObjects } from "./managed-objects.ts";
import { StageWriter, type Target } from "./stage-writer.ts";

type ConfigMap = ManagedObject & { data?: Record<string, string> };

export interface Reconciliation {
  readonly report: Report;
  /** False if outdated entries remain for the next reconciliation to remove. */
  readonly isComplete: boolean;
}

/** A plan, and the results of the steps that it has passed. */
interface Job {
  /** A newer plan has a higher number. */
  readonly sequence: number;
  readonly policy: PolicyStore;
  readonly activeName: string | undefined;
  readonly settings: RouteSettings | undefined;
  readonly applied: Report["applied"];
  readonly plan: Plan | undefined;
  readonly planningFailure: string | undefined;
  /** By stage and entry set. Undefined if the stage has no configuration, or if a write threw. */
  readonly results: Map<string, WriteResult | undefined>;
  readonly errors: unknown[];
}

interface WriteResult {
  /** The chart's configuration for which the entries were written. */
  readonly main: Target["main"];
  readonly entryCount: number;
  readonly isComplete: boolean;
  readonly failure?: string | undefined;
}

/** After this many consecutive failures of one entry set of a stage, any error counts as a rejection. */
const MAX_WRITE_ATTEMPTS = 3;
/** How long the API server's admission plugins take to apply a configuration after a watch has delivered it. */
const WEBHOOK_LOAD_DELAY_MS = 50;
const WATCH_TIMEOUT_MS = 2000;
const MAX_REPORTED_ERRORS = 500;
const MAX_MESSAGE_LENGTH = 300;

export class Reconciler {
  readonly #context: ManagedContext;
  readonly #signal: AbortSignal;
  readonly #stages: readonly [mutating: StageWriter, validating: StageWriter];
  readonly #policies: AdmissionPolicies;
  readonly #configMaps: ManagedObjects<ConfigMap>;
  readonly #cache = createConditionCache();
  readonly #rejections = new Map<string, string>();
  readonly #failureCounts = new Map<string, number>();
  readonly #writeMutating = createStep((job) => this.#applyEntrySet(this.#stages[0], "routes", job));
  readonly #writeValidating = createStep((job) => this.#applyValidating(job));
  readonly #writeCopies = createStep((job) => this.#applyCopies(job));
  #jobCount = 0;
  #plan: Plan | undefined;
  /** Resolves when the API server has loaded all native defaults that must precede their routes. */
  #defaultsLoaded: Promise<unknown> = Promise.resolve();

  constructor(context: ManagedContext, namespace: string, signal: AbortSignal) {
    this.#context = context;
    this.#signal = signal;
    this.#stages = [new StageWriter(context, "mutating"), new StageWriter(context, "validating")];
    this.#policies = new AdmissionPolicies(context);
    const api = { group: "", versions: ["v1"], resource: "configmaps", kind: "ConfigMap", namespace };
    // The metrics count only writes that the API server's admission plugins act on.
    this.#configMaps = new ManagedObjects(
      { ...context, metrics: undefined },
      { ...api, fieldSelector: `metadata.name=${REPORT_NAME}` },
    );
  }

  /** Starts the watches, and resolves when each has listed its objects. */
  async start(): Promise<void> {
    const collections = [
      ...this.#stages.flatMap(({ collections }) => collections),
      ...this.#policies.collections,
      this.#configMaps,
    ];
    for (const { reflector } of collections) void reflector.run(this.#signal);
    await Promise.all(collections.map(({ reflector }) => reflector.synced));
  }

  /** Returns the name of the active webhook configuration of each stage that has one. */
  listConfigurationNames(): string[] {
    return this.#stages.flatMap((stage) => stage.findMain(this.#getActiveName())?.metadata.name ?? []);
  }

  #getActiveName(): string | undefined {
    return this.#configMaps.get(REPORT_NAME)?.metadata.annotations?.[ACTIVE_CONFIGURATION_ANNOTATION];
  }

  /** True if the routes name `namespace`, so that they are outdated when its labels change. */
  dependsOnNamespace(namespace: string): boolean {
    return (
      this.#plan?.grantedNamespaces.has(namespace) === true ||
      this.#policies.defaults?.skippedNamespaces.has(namespace) === true
    );
  }

  /**
   * Resolves when the next reconciliation may start. `completed` is the result of this plan or of a newer one. It
   * rejects if a write failed and may succeed later. One failure holds back no other write.
   */
  async reconcile(policy: PolicyStore): Promise<{ completed: Promise<Reconciliation> }> {
    const job = await this.#createJob(policy);
    const writeDefaults = (): Promise<void> =>
      collectError(job, this.#policies.writeDefaults(job.plan, this.#stages[0].findMain(job.activeName)));
    const areDefaultsFirst = job.plan !== undefined && this.#policies.mustPrecedeRoutes(job.plan);
    if (areDefaultsFirst) {
      await writeDefaults();
      const loaded = sleep(this.#policies.getLoadDelayMs("defaults"), this.#signal);
      this.#defaultsLoaded = this.#defaultsLoaded.then(() => loaded);
    }
    const mutated = this.#defaultsLoaded.then(() => this.#writeMutating(job));
    if (!areDefaultsFirst) await mutated.then(writeDefaults);
    return {
      completed: mutated
        .then(this.#writeValidating)
        .then(this.#writeCopies)
        .then((written) => this.#completeJob(written)),
    };
  }

  async #createJob(policy: PolicyStore): Promise<Job> {
    const activeName = this.#getActiveName();
    const [mutating, validating] = this.#stages.map((stage) => stage.findTarget(activeName));
    const settings = (validating ?? mutating)?.chart.settings;
    const applied = listRuleGenerationIds(policy);
    let plan: Plan | undefined;
    let planningFailure: string | undefined;
    try {
      plan = settings && (await planRoutes(policy, settings, { rejections: this.#rejections, cache: this.#cache }));
    } catch (error) {
      planningFailure = `planning failed: ${getErrorMessage(error)}`;
    }
    this.#plan = plan;
    const sequence = ++this.#jobCount;
    return { sequence, policy, activeName, settings, applied, plan, planningFailure, results: new Map(), errors: [] };
  }

  /** Writes `entrySet` of `stage`, and adds the result or the error to `job`. */
  async #applyEntrySet(stage: StageWriter, entrySet: EntrySet, job: Job): Promise<void> {
    const key = getResultKey(stage, entrySet);
    job.results.set(key, undefined);
    const write = async (): Promise<void> => {
      const target = stage.findTarget(job.activeName);
      job.results.set(key, target && (await collectError(job, this.#writeEntrySet(stage, entrySet, target, job))));
      if (entrySet === "routes") await stage.disableOthers(target);
    };
    await collectError(job, write());
  }

  async #applyValidating(job: Job): Promise<void> {
    await this.#applyEntrySet(this.#stages[1], "routes", job);
    if (job.settings) await collectError(job, this.#policies.writeGuards(job.policy, job.settings));
  }

  /** The chart's configurations come last: until they are written, their own entries call the webhook. */
  async #applyCopies(job: Job): Promise<void> {
    for (const stage of this.#stages) {
      const routes = job.results.get(getResultKey(stage, "routes"));
      // The fallback entries include copies.
      if (routes?.failure !== undefined) continue;
      await this.#applyEntrySet(stage, "copies", job);
      const copies = job.results.get(getResultKey(stage, "copies"));
      if (routes && copies) await collectError(job, stage.writeMain(routes.main, job.sequence));
    }
  }

  /** Returns the report of `job`, or throws the first error of its writes. */
  #completeJob(job: Job): Reconciliation {
    const { activeName, settings, applied, plan, errors } = job;
    if (errors.length > 0) throw errors[0];
    const results = [...job.results.values()];

    const configurations = this.#stages
      .map((stage) => stage.findTarget(activeName))
      .flatMap((target) => (target ? [target.main, ...target.shards] : []));
    const ruleErrors = [...(plan?.errors ?? [])].slice(0, MAX_REPORTED_ERRORS);
    return {
      isComplete: results.every((result) => result?.isComplete ?? true),
      report: {
        entries: results.reduce((count, result) => count + (result?.entryCount ?? 0), 0),
        sentNamespaces: plan?.unconditionalNamespaceCount ?? 0,
        sentNamespaceNames: plan?.unconditionalNamespaceNames ?? [],
        unroutedGrants: plan?.omittedGrantCount ?? 0,
        nativeDefaults: settings ? this.#policies.getNativeState(settings) : "off",
        applied: results.includes(undefined) ? new Set() : applied,
        configurations: new Set(configurations.map(({ metadata }) => getGenerationId(metadata))),
        errors: Object.fromEntries(
          ruleErrors.map(([owner, message]) => [getGenerationId(owner), message.slice(0, MAX_MESSAGE_LENGTH)]),
        ),
        failure: results
          .find((result) => result?.failure)
          ?.failure?.slice(0, MAX_MESSAGE_LENGTH)
          .toWellFormed(),
      },
    };
  }

  /** Resolves when the API server acts on every write so far. */
  async waitUntilApplied(): Promise<void> {
    const collections = this.#stages.flatMap((stage) => stage.collections);
    const loaded = sleep(this.#policies.getLoadDelayMs("all"), this.#signal);
    const watched = Promise.all(collections.map((objects) => objects.waitForWatch()));
    await runWithAbortScope(this.#signal, (signal) => Promise.race([watched, sleep(WATCH_TIMEOUT_MS, signal)])).catch(
      () => {},
    );
    await Promise.all([loaded, sleep(WEBHOOK_LOAD_DELAY_MS, this.#signal)]);
  }

  async writeReport(report: Report): Promise<void> {
    const current = this.#configMaps.get(REPORT_NAME);
    if (current) await this.#configMaps.put({ ...current, data: encodeReport(report) }, ({ data }) => data);
  }

  async #writeEntrySet(stage: StageWriter, entrySet: EntrySet, target: Target, job: Job): Promise<WriteResult> {
    const { policy, plan, planningFailure } = job;
    const key = getResultKey(stage, entrySet);
    const writeFallback = async (failure: string): Promise<WriteResult> => {
      this.#context.log.error(
        { stage: stage.stage, reason: failure.slice(0, 1000) },
        "routing every governed create to the webhook",
      );
      const entries = await renderFallbackEntries(policy, stage.stage, target.chart);
      await stage.writeMain(target.main, job.sequence, entries);
      return { main: target.main, entryCount: entries.length, isComplete: true, failure };
    };
    if (!plan) return writeFallback(planningFailure ?? "the configuration appeared during planning");

    let entries: readonly RouteEntry[];
    try {
      entries = await renderEntries(plan, stage.stage, target.chart, entrySet);
    } catch (error) {
      return writeFallback(`planning failed: ${getErrorMessage(error)}`);
    }
    try {
      const isComplete = await stage.writeShards(target, entrySet, entries);
      this.#failureCounts.delete(key);
      return { main: target.main, entryCount: entries.length, isComplete };
    } catch (error) {
      if (error instanceof RejectedRulesError)
        for (const [rule, message] of error.rejections) this.#rejections.set(rule, message);
      if (isRetriedAtOnce(error)) throw error;
      const failureCount = (this.#failureCounts.get(key) ?? 0) + 1;
      this.#failureCounts.set(key, failureCount);
      if (!isRejection(error) && !(error instanceof RangeError) && failureCount < MAX_WRITE_ATTEMPTS) throw error;
      return writeFallback(`writing the ${stage.stage} routes failed: ${getErrorMessage(error)}`);
    }
  }
}

/** Returns a step of the pipeline. While `apply` runs, only the newest job is kept, and every caller gets that job. */
function createStep(apply: (job: Job) => Promise<void>): (job: Job) => Promise<Job> {
  const appliedJobs = new WeakSet<Job>();
  const runStep = async (job: Job): Promise<Job> => {
    // The callers that shared a job in the previous step each pass it to this one.
    if (!appliedJobs.has(job)) await apply(job);
    appliedJobs.add(job);
    return job;
  };
  return pDebounce.promise(runStep, { after: true });
}

function getResultKey({ stage }: StageWriter, entrySet: EntrySet): string {
  return `${stage}/${entrySet}`;
}

/** Returns the result of `work`, or undefined after adding its error to `job`. */
function collectError<T>(job: Job, work: Promise<T>): Promise<T | undefined> {
  return work.catch((error) => void job.errors.push(error));
}
