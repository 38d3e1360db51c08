import { Loop } from "../harness/loop.ts";
import { buildPod, getCacheEntry, type Replica, ReviewClient, type Sandbox, type Workload } from "../harness/mod.ts";
import type { Random } from "../harness/random.ts";
import { getStamp, keys, pickPodQuery, STEADY, STEADY_GRANTED, splitKey, UNSELECTED } from "./cluster-mutator.ts";
import { type History, type Key, listPossibleOutcomes, type ModelOutcome, type PodQuery } from "./model.ts";

/** Admission tries for about a second to refresh its cache before a denial. An earlier denial implies a refresh. */
const REFRESH_THRESHOLD_MS = 750;
/** The lag limit applies to routes at the 99th percentile. Slower updates are counted, and may take this multiple. */
const MAX_ROUTE_LAG_FACTOR = 5;
const CLIENT_COUNT = 3;

export type FaultTarget = Workload | "api";

/** A fault of these targets may keep changes from reaching admission. */
const upstream: readonly FaultTarget[] = ["api", "watcher", "policy-cache", "nats"];
/** Kubernetes' own denials, which precede the call to Classgate. */
const NOT_FOUND_PATTERN =
  /no PriorityClass with name|PriorityClass.* does not exist|namespaces? .*(not found|being terminated)/i;

/** A response, and the state at the start of its request. */
interface ObservedResponse {
  readonly code: number;
  readonly message: string | undefined;
  readonly applied: string | undefined;
  readonly start: RequestStart;
}

interface RequestStart {
  readonly at: number;
  readonly wallClock: number;
  /** The responder must have everything that was stored before this time, and these versions. */
  readonly horizon: number;
  readonly seen: ReadonlyMap<Key, number>;
}

export interface CheckerOptions {
  sandbox: Sandbox;
  history: History;
  random: Random;
  lagMs: number;
  /** True if the API server sets defaults itself, with no call and no audit event. */
  hasNativeDefaults(): boolean;
  /** Called for each response that must produce an audit event. */
  onDecision(uid: string, replica: Replica, sentAt: number): void;
}

/**
 * Continuously sends reviews to every admission replica, reads its policy cache and creates pods through the API
 * server. Records each result that the history does not permit.
 */
export class Checker {
  readonly violations: string[] = [];
  readonly counts = {
    responses: 0,
    refreshedDenials: 0,
    cachedDenials: 0,
    unavailable: 0,
    entries: 0,
    creates: 0,
    lateRoutes: 0,
  };
  /** The targets of the active faults, and when each may have stopped working. */
  readonly disrupted = new Map<FaultTarget, number>();
  /** Replicas that a fault may keep from responding. */
  readonly excused = new Set<Replica>();
  /** The additional lag that is permitted while a bulk change saturates the API server. */
  bulkLagMs = 0;
  readonly #options: CheckerOptions;
  readonly #clients: ReviewClient[];
  readonly #loops: Loop[];
  /** By process id, the newest version of each object that its policy cache was seen to hold. */
  readonly #seen = new Map<number | undefined, Map<Key, number>>();

  constructor(options: CheckerOptions) {
    this.#options = options;
    this.#clients = options.sandbox
      .listReplicas("admission")
      .map((replica) => new ReviewClient(options.sandbox, replica));
    this.#loops = this.#clients.flatMap((client) => [
      new Loop(() => this.#attempt(client.replica, () => this.#checkCacheEntry(client.replica)), 25),
      ...Array.from(
        { length: CLIENT_COUNT },
        () => new Loop(() => this.#attempt(client.replica, () => this.#checkReview(client)), 40),
      ),
    ]);
    this.#loops.push(
      ...Array.from({ length: CLIENT_COUNT }, () => new Loop(() => this.#checkPodCreate(), 100)),
      new Loop(() => this.#checkCompliantPod(), 100),
    );
  }

  start(): void {
    for (const loop of this.#loops) loop.start();
  }

  async stop(): Promise<void> {
    await Promise.all(this.#loops.map((loop) => loop.stop()));
    for (const client of this.#clients) client.close();
  }

  async #attempt(replica: Replica, step: () => Promise<void>): Promise<void> {
    if (!replica.inService && !(await replica.isReady())) return;
    await step().catch((error: Error) => {
      if (!this.excused.has(replica)) this.violations.push(`${replica.name} did not respond: ${error.message}`);
    });
  }

  #getSeenVersions({ pid }: Replica): Map<Key, number> {
    const seen = this.#seen.get(pid) ?? new Map();
    this.#seen.set(pid, seen);
    return seen;
  }

  #getHorizon(targets: readonly FaultTarget[]): number {
    const starts = targets.flatMap((target) => this.disrupted.get(target) ?? []);
    return Math.min(performance.now(), ...starts) - this.#options.lagMs - this.bulkLagMs;
  }

  #getReplicaHorizon(replica: Replica): number {
    return this.#getHorizon(this.excused.has(replica) ? [...upstream, "admission"] : upstream);
  }

  async #checkCacheEntry(replica: Replica): Promise<void> {
    const { history, random } = this.#options;
    const key = random.pick(keys);
    const seen = this.#getSeenVersions(replica);
    const before = seen.get(key) ?? 0;
    const requiredVersion = history.storedBy(key, this.#getReplicaHorizon(replica));
    const stamp = getStamp(await getCacheEntry(replica, ...splitKey(key)));
    const version = history.find(key, stamp, Math.max(before, requiredVersion));
    this.counts.entries++;
    if (version >= 0) return void seen.set(key, version);
    const violation = history.find(key, stamp, before) < 0 ? "regressed to an older version" : "is stale";
    const permitted = history
      .listStatesFrom(key, Math.max(before, requiredVersion))
      .map((state) => state?.stamp ?? "absent");
    this.violations.push(`${replica.name} ${violation}: it has ${key} at ${stamp ?? "absent"}, not at ${permitted}`);
  }

  async #checkReview(client: ReviewClient): Promise<void> {
    const { random, onDecision } = this.#options;
    const { replica } = client;
    const request = pickPodQuery(random);
    const { namespace, className } = request;
    const start = captureRequestStart(this.#getReplicaHorizon(replica), new Map(this.#getSeenVersions(replica)));
    const response = await (className ? client.validatePod(namespace, className) : client.defaultPod(namespace));
    const applied = "applied" in response ? (response.applied as string) : undefined;
    const { isRefreshed, violation } = this.#checkResponse(request, { ...response, applied, start });
    if (violation) this.#report(replica.name, violation);

    this.counts.responses++;
    if (response.code === 503) this.counts.unavailable++;
    else if (!response.allowed) this.counts[isRefreshed ? "refreshedDenials" : "cachedDenials"]++;
    if (!response.allowed || applied) onDecision(response.uid, replica, start.at);
  }

  async #checkPodCreate(): Promise<void> {
    const request = pickPodQuery(this.#options.random);
    const start = captureRequestStart(this.#getHorizon([...upstream, "admission", "routes"]), new Map());
    const response = await this.#createPod(request);
    if (!response || NOT_FOUND_PATTERN.test(response.message ?? "")) return;
    if (response.code === 500 && this.disrupted.has("admission")) return;
    // An API server outage can cause any error, but does not permit an incorrect decision.
    if (this.disrupted.has("api") && response.code !== 200 && !/denied the request/.test(response.message ?? ""))
      return;
    this.counts.creates++;
    const isMutatedThenValidated = request.className === undefined;
    if (this.#checkResponse(request, { ...response, start }, isMutatedThenValidated).violation === undefined) return;
    const horizon = start.horizon - (MAX_ROUTE_LAG_FACTOR - 1) * this.#options.lagMs;
    const { violation } = this.#checkResponse(
      request,
      { ...response, start: { ...start, horizon } },
      isMutatedThenValidated,
    );
    if (violation) this.#report("the API server", violation);
    else this.counts.lateRoutes++;
  }

  /** Creates one of the pods that the existing routes admit without a call, so that no Classgate process is needed. */
  async #checkCompliantPod(): Promise<void> {
    const { random, hasNativeDefaults } = this.#options;
    const { expectedDefault, ...request } = random.pick<PodQuery & { expectedDefault?: string }>([
      { namespace: STEADY, className: STEADY },
      { namespace: STEADY, className: STEADY_GRANTED },
      { namespace: UNSELECTED },
      ...(hasNativeDefaults() ? [{ namespace: STEADY, expectedDefault: STEADY }] : []),
    ]);
    const response = await this.#createPod(request);
    if (response?.code === 200 ? response.applied === expectedDefault : this.disrupted.has("api")) return;
    const result = `${response?.code} (${response?.message ?? `default ${response?.applied}`})`;
    this.#report("the API server", `responded to the compliant pod ${JSON.stringify(request)} with ${result}`);
  }

  /** Returns undefined if the API server is unreachable. */
  async #createPod({ namespace, className }: PodQuery): Promise<Omit<ObservedResponse, "start"> | undefined> {
    const { api } = this.#options.sandbox;
    const manifest = buildPod(namespace, { priorityClassName: className });
    const response = await api.create(manifest).catch((error: Error) => {
      if (!this.disrupted.has("api")) this.violations.push(`the API server did not respond: ${error.message}`);
    });
    if (!response) return undefined;
    const { ok, status, body } = response;
    if (ok) void api.delete(manifest).catch(() => {});
    return {
      code: ok ? 200 : status,
      message: body.message,
      applied: className ? undefined : body.spec?.priorityClassName,
    };
  }

  #report(source: string, violation: string): void {
    this.violations.push(`At ${new Date().toISOString().slice(11, 23)} ${source} ${violation}`);
  }

  /**
   * Returns whether the response is a denial after a refresh, and the violation if the history does not permit it.
   * `isMutatedThenValidated` is for a pod that is defaulted and then validated, possibly by a replica that has
   * another default.
   */
  #checkResponse(
    request: PodQuery,
    { code, message, applied, start }: ObservedResponse,
    isMutatedThenValidated = false,
  ) {
    const { history } = this.#options;
    const elapsedMs = performance.now() - start.at;
    const isRefreshed = code !== 200 && elapsedMs < REFRESH_THRESHOLD_MS && !isMutatedThenValidated;
    const horizon = isRefreshed ? start.at : start.horizon;
    const possible = listPossibleOutcomes(history, request, {
      oldest: (key) => Math.max(start.seen.get(key) ?? 0, history.storedBy(key, horizon)),
      from: start.wallClock,
      until: Date.now(),
    });
    if (isMutatedThenValidated && possible.size > (possible.has("ungoverned") ? 2 : 1)) possible.add("denied");
    const admitted: ModelOutcome = applied ? `default ${applied}` : "allowed";
    const outcomesByCode: Record<number, ModelOutcome[]> = {
      200: [admitted],
      403: ["denied", "unknown"],
      503: isRefreshed ? [] : ["unknown", "ungoverned"],
    };
    if (outcomesByCode[code]?.some((outcome) => possible.has(outcome))) return { isRefreshed };
    const actual = code === 200 ? admitted : `${code} (${message})`;
    const violation =
      `responded to ${JSON.stringify(request)} after ${Math.round(elapsedMs)} ms with ${actual}, ` +
      `but the history permits only: ${[...possible].join(", ")}`;
    return { isRefreshed, violation };
  }
}

function captureRequestStart(horizon: number, seen: RequestStart["seen"]): RequestStart {
  return { at: performance.now(), wallClock: Date.now(), horizon, seen };
}
