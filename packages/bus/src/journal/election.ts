import { randomUUID } from "node:crypto";
import { getErrorMessage, repeatUntilAborted, runWithAbortScope, sleep } from "@classgate/async";
import { registerLeaderGauge, registerSampledGauge, type Service } from "@classgate/service-host";
import { DiscardPolicy, JetStreamApiError, StorageType, type StreamConfig } from "@nats-io/jetstream";
import type { Bus, streamSettings } from "../connect.ts";
import { ensureStream } from "../ensure-stream.ts";
import { type Journal, journalLimits, TAKEOVER_TIMEOUT_MS } from "./format.ts";
import { readHead, type StoredHead, swapHead } from "./head.ts";
import { type JournalClaim, JournalWriter } from "./writer.ts";

const POLL_INTERVAL_MS = 250;
/** Reserved in NATS, so that no other stream can use the space. The margin is for outdated packs, subjects and deletions. */
const STREAM_BYTES = 2 * journalLimits.stateBytes;

export function createStreamConfig(journal: Journal, replicas: number): Partial<StreamConfig> & { name: string } {
  return {
    name: journal.stream,
    subjects: [`${journal.prefix}.>`],
    max_msgs_per_subject: 1,
    max_bytes: STREAM_BYTES,
    discard: DiscardPolicy.New,
    storage: StorageType.File,
    num_replicas: replicas,
  };
}

/**
 * Runs the election for the writer of `journal` while `service` runs. `populate` is called for each epoch that this replica
 * wins. It must read its source again, so that the epoch is no older than the previous one, and return when aborted.
 */
export function runJournalElection(
  service: Service<typeof streamSettings>,
  bus: Bus,
  journal: Journal,
  populate: (writer: JournalWriter, signal: AbortSignal) => Promise<void>,
): void {
  const { log } = service;
  const holder = randomUUID();
  let active: JournalWriter | undefined;
  const registerGauge = (name: string, help: string, sample: (writer: JournalWriter) => number): void =>
    registerSampledGauge(service.registry, name, help, () => (active ? sample(active) : 0));
  registerLeaderGauge(service.registry, () => active !== undefined);
  registerGauge(
    "classgate_journal_bytes",
    "Total size of the entries in this replica's journal.",
    ({ bytes }) => bytes,
  );
  registerGauge("classgate_journal_held_entries", "Entries that are over the journal's limits.", ({ held }) => held);

  const runTerm = async (signal: AbortSignal, abort: (reason: unknown) => void): Promise<void> => {
    await ensureStream(bus, createStreamConfig(journal, service.config.natsReplicas));
    const claimed = await claimJournal(bus, journal, holder, await waitForClaimableHead(bus, journal, holder, signal));
    const writer = new JournalWriter({ bus, journal, log, ...claimed });
    active = writer;
    log.info("leading");
    const populating = populate(writer, signal).then(() => abort(new Error("the source ended")), abort);
    await writer.run(signal).catch(abort);
    active = undefined;
    await Promise.allSettled([populating, writer.release()]);
    throw signal.reason;
  };

  service.spawn((signal) =>
    repeatUntilAborted(() => runWithAbortScope(signal, runTerm), {
      signal,
      maxDelayMs: 2000,
      onError: (err) => log.warn({ reason: getErrorMessage(err) }, "not leading"),
    }),
  );
}

/** Waits until the head is released, held by `holder`, or unchanged for the takeover timeout by this process's clock. */
async function waitForClaimableHead(
  bus: Bus,
  journal: Journal,
  holder: string,
  signal: AbortSignal,
): Promise<StoredHead> {
  let observed = { sequence: -1, at: 0 };
  for (;;) {
    signal.throwIfAborted();
    const requestedAt = performance.now();
    const stored = await readHead(bus, journal);
    if (stored.sequence === 0 || stored.head?.holder === null || stored.head?.holder === holder) return stored;
    if (stored.sequence !== observed.sequence) observed = { sequence: stored.sequence, at: performance.now() };
    else if (requestedAt - observed.at > TAKEOVER_TIMEOUT_MS) return stored;
    await sleep(POLL_INTERVAL_MS, signal);
  }
}

/** Starts an epoch on an empty stream. Readers have the previous epoch in memory, and would not load it again. */
export async function claimJournal(
  bus: Bus,
  journal: Journal,
  holder: string,
  stored: StoredHead,
): Promise<JournalClaim> {
  const { streams } = bus.jsm;
  // The clock keeps epochs unique when the store has been wiped or restored.
  const head = { holder, epoch: Math.max((stored.head?.epoch ?? 0) + 1, Date.now()), complete: null };
  const sequence = await swapHead(bus, journal, { lastSubjectSequence: stored.sequence }, head).catch(async (err) => {
    // With no space even for a head, the next attempt would fail in the same way.
    if (err instanceof JetStreamApiError && /maximum bytes/.test(err.message)) await streams.purge(journal.stream);
    throw err;
  });
  // Nothing precedes sequence 1, and nats-server 2.10 would purge the whole stream, including the head.
  if (sequence > 1) await streams.purge(journal.stream, { seq: sequence });
  return { head, sequence };
}
