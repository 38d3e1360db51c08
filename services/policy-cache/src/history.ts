import { isDeepStrictEqual } from "node:util";
import { Latch, sleep } from "@classgate/async";
import { CLUSTER_OWNER, type EntryState, type EventDraft, eventTypes } from "@classgate/audit-events";
import { type AuditSink, type auditSettings, createBusSink } from "@classgate/audit-publisher";
import type { Bus, Change } from "@classgate/bus";
import { classPolicies, classQuotas, type Entry, namespaces, type PolicyStoreOptions } from "@classgate/policy";
import { AuthorTracker, getStateCodec, type StateCodec } from "@classgate/policy-history";
import type { Service } from "@classgate/service-host";

const BASELINE_INTERVAL_MS = 24 * 3600 * 1000;
/** Keeps a buffer that overflows repeatedly from being filled with baselines. */
const MIN_BASELINE_INTERVAL_MS = 10_000;
/** How many entries are encoded before yielding to the event loop. */
const ENCODE_BATCH_SIZE = 500;
const BACKPRESSURE_DELAY_MS = 10;

const types = {
  1: { change: eventTypes.change, baseline: eventTypes.baseline },
  2: { change: eventTypes.changeV2, baseline: eventTypes.baselineV2 },
  3: { change: eventTypes.changeV3, baseline: eventTypes.baselineV3 },
};

const selectsAnyNamespace = (resource: string): boolean =>
  resource === classPolicies.resource || resource === classQuotas.resource;

/** Returns a function that creates the recorder of a leader term, or returns undefined if auditing is off. */
export function createHistoryFactory(
  service: Service<typeof auditSettings> & { readonly config: HistoryOptions["settings"] },
  bus: Bus,
): (entries: () => Iterable<Change>, signal: AbortSignal) => HistoryRecorder | undefined {
  const { audit, tenantLabel, groupLabel, excludedNamespaces } = service.config;
  if (audit === "off") return () => undefined;
  const sink = createBusSink(service, bus, "policy-cache");
  const authors = new AuthorTracker();
  authors.listen(bus);
  return (entries, signal) =>
    new HistoryRecorder({ sink, authors, settings: { tenantLabel, groupLabel, excludedNamespaces }, entries, signal });
}

export interface HistoryOptions {
  readonly sink: AuditSink;
  readonly authors: AuthorTracker;
  readonly settings: PolicyStoreOptions & { readonly groupLabel?: string | undefined };
  entries(): Iterable<Change>;
  readonly signal: AbortSignal;
}

/**
 * Records one leader term's policy history: a baseline of every entry at the start, daily and after lost events, and the changes in
 * between. So the policy at any time can be reconstructed from the events of the day before it, however old its entries are.
 */
export class HistoryRecorder {
  readonly #options: HistoryOptions;
  readonly #term = Date.now();
  #serial = 0;
  /** Namespaces without a tenant are part of the policy only once a ClassPolicy or ClassQuota could select them. */
  #allNamespaces = false;
  readonly #scopeExpanded = new Latch();

  constructor(options: HistoryOptions) {
    this.#options = options;
  }

  /** Starts recording once the entries are complete. Only the first call has an effect; the baseline covers earlier changes. */
  start(minIntervalMs = MIN_BASELINE_INTERVAL_MS): void {
    if (this.#serial === 0) void this.#runBaselineLoop(minIntervalMs);
  }

  recordChange(resource: string, name: string, before: unknown, after: unknown, observedAt: number): void {
    const { sink, authors } = this.#options;
    const form = getStateCodec(resource);
    if (this.#serial === 0 || form === undefined) return;
    const [from, to] = [this.#toRecordedState(resource, form, before), this.#toRecordedState(resource, form, after)];
    if (isDeepStrictEqual(from, to)) return;
    const user = form.authored ? authors.getAuthor(resource, before as Entry, after as Entry) : undefined;
    const time = observedAt || Date.now();

    // A namespace that gains or loses its tenant leaves one version of the types and enters the other.
    const versions = new Set([from, to].flatMap((state) => (state ? form.version(state) : [])));
    for (const version of versions) {
      const [previous, current] = [from, to].map((state) => (state && form.version(state) === version ? state : null));
      const data = { term: this.#term, serial: ++this.#serial, resource, name, previous, current, user };
      const owners = [previous, current].flatMap((state) => (state ? form.holder(name, state) : []));
      // A namespace that moves is recorded for both tenants.
      for (const owner of isDeepStrictEqual(owners[0], owners[1]) ? owners.slice(1) : owners) {
        sink.publish({ holder: owner, type: types[version].change, data, time } as EventDraft);
      }
    }
    if (selectsAnyNamespace(resource) && !this.#allNamespaces) {
      this.#allNamespaces = true;
      this.#scopeExpanded.open();
    }
  }

  #toRecordedState(
    resource: string,
    form: StateCodec,
    entry: unknown,
    allNamespaces = this.#allNamespaces,
  ): EntryState | null {
    if (entry === undefined) return null;
    const state = form.toState(entry as Entry);
    return allNamespaces || resource !== namespaces.resource || form.version(state) === 1 ? state : null;
  }

  async #runBaselineLoop(minIntervalMs: number): Promise<void> {
    const { sink, signal, entries } = this.#options;
    while (!signal.aborted) {
      const { dropped } = sink;
      const due = Date.now() + BASELINE_INTERVAL_MS;
      // Entries are immutable, so a copy of the list is the state of one instant, however long it takes to send.
      const snapshot = [...entries()];
      const allNamespaces = snapshot.some(({ resource }) => selectsAnyNamespace(resource));
      this.#allNamespaces = allNamespaces;
      await this.#writeBaseline(snapshot, allNamespaces);
      do await this.#scopeExpanded.wait(signal, minIntervalMs);
      while (!signal.aborted && Date.now() < due && sink.dropped === dropped && this.#allNamespaces === allNamespaces);
    }
  }

  async #writeBaseline(entries: readonly Change[], allNamespaces: boolean): Promise<void> {
    const { sink, signal, settings } = this.#options;
    const revision = { term: this.#term, serial: ++this.#serial };
    const time = Date.now();
    const counts = { 1: 0, 2: 0, 3: 0 };
    for (const { resource, name, value } of entries) {
      const form = getStateCodec(resource);
      const current = form && this.#toRecordedState(resource, form, value, allNamespaces);
      if (!current) continue;
      const version = form.version(current);
      if (++counts[version] % ENCODE_BATCH_SIZE === 0) await sleep(0);
      while (sink.busy && !signal.aborted) await sleep(BACKPRESSURE_DELAY_MS);
      if (signal.aborted) return;
      const data = { ...revision, resource, name, current };
      sink.publish({ holder: form.holder(name, current), type: types[version].baseline, data, time } as EventDraft);
    }
    const data = { ...revision, entries: counts[1], entriesV2: counts[2], entriesV3: counts[3], ...settings };
    sink.publish({ holder: CLUSTER_OWNER, type: eventTypes.baselineEnd, data, time });
  }
}
