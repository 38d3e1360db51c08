import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { getErrorMessage, Latch, repeatUntilAborted, runWithAbortScope, sleep, withTimeout } from "@classgate/async";
import type { Logger } from "@classgate/service-host";
import { AckPolicy, type Consumer, DeliverPolicy, type JsMsg } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import type { Bus } from "../connect.ts";
import { isEndOfPull, limitPullSize, type PullSize } from "../pull.ts";
import { type Change, decodeMessage, HEARTBEAT_MS, type Journal, journalLimits, MIB, type Position } from "./format.ts";
import { Replay, type ReplayListener } from "./replay.ts";

/** Well under the time for which a writer keeps tombstones. */
const CONSUMER_IDLE_TIMEOUT_MS = 20_000;
const STALL_TIMEOUT_MS = 2 * HEARTBEAT_MS;
/** NATS closes a connection that has 64 MiB pending. */
const MAX_PULL_BYTES = journalLimits.entryBytes + MIB;
const PULL_TIMEOUT_MS = CONSUMER_IDLE_TIMEOUT_MS / 2;

export interface JournalListener extends ReplayListener {
  /** Returns the value to cache for `change`, on arrival. It is not called for deletions. */
  convert?(change: Change): unknown;
}

/**
 * Reads a journal continuously. It never resumes: a consumer cannot distinguish a re-created stream from the old one, so
 * after any interruption it replays from the start, while the previous state stays in use.
 */
export class JournalReader {
  readonly #bus: Bus;
  readonly #journal: Journal;
  readonly #log: Logger;
  readonly #listener: JournalListener;
  readonly #replay: Replay;
  readonly #events = new EventEmitter<{ progress: [] }>().setMaxListeners(0);
  readonly #messageLatch = new Latch();

  constructor(bus: Bus, journal: Journal, log: Logger, listener: JournalListener) {
    this.#bus = bus;
    this.#journal = journal;
    this.#log = log;
    this.#listener = listener;
    this.#replay = new Replay(listener);
  }

  get ready(): boolean {
    return this.#replay.position !== undefined;
  }

  /** The time since the state last matched the API server. Infinite until there is one. */
  get ageMs(): number {
    return this.#replay.ageMs;
  }

  /** Waits until the state includes `expected`. Rejects after `timeoutMs`, or if the epoch of `expected` has been superseded. */
  waitForPosition(expected: Position, timeoutMs: number): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const check = (): void => {
      const { epoch = 0, sequence = 0 } = this.#replay.position ?? {};
      if (epoch > expected.epoch) reject(new Error(`lookup response is from superseded epoch ${expected.epoch}`));
      else if (epoch === expected.epoch && sequence >= expected.sequence) resolve();
    };
    this.#events.on("progress", check);
    check();
    const operation = `wait for sequence ${expected.sequence} of ${this.#journal.stream}`;
    return withTimeout(promise, timeoutMs, operation).finally(() => this.#events.off("progress", check));
  }

  run(signal: AbortSignal): Promise<void> {
    const { stream } = this.#journal;
    return repeatUntilAborted(() => runWithAbortScope(signal, (inner, abort) => this.#consumeStream(inner, abort)), {
      signal,
      maxDelayMs: 1000,
      onError: (err) => this.#log.warn({ stream, reason: getErrorMessage(err) }, "cannot read the stream; retrying"),
    });
  }

  async #consumeStream(signal: AbortSignal, abort: (reason: unknown) => void): Promise<void> {
    const { js, jsm } = this.#bus.imported;
    const { stream } = this.#journal;
    const info = await jsm.consumers.add(stream, {
      name: randomUUID(),
      deliver_policy: DeliverPolicy.All,
      ack_policy: AckPolicy.None,
      inactive_threshold: nanos(CONSUMER_IDLE_TIMEOUT_MS),
      mem_storage: true,
      num_replicas: 1,
    });
    try {
      // Requested after the consumer is created: if the store is replaced in between, the consumer is lost and this pass fails.
      const { created, state } = await jsm.streams.info(stream);
      this.#replay.restart(state.last_seq);
      this.#monitorConsumer(created, signal).catch(abort);

      const consumer = js.consumers.getConsumerFromInfo(info);
      const size = limitPullSize({ max_bytes: MAX_PULL_BYTES }, info.config);
      let deliveryCount = 0;
      while (!signal.aborted) {
        await pullMessages(consumer, size, signal, (message) => {
          if (message.info.deliverySequence !== ++deliveryCount) throw new Error("a delivery was lost");
          this.#receive(message);
        });
      }
      throw signal.reason;
    } finally {
      jsm.consumers.delete(stream, info.name).catch(() => {});
    }
  }

  #receive(message: JsMsg): void {
    const decoded = decodeMessage(message.string());
    if (!decoded) this.#log.warn({ subject: message.subject }, "skipped an event that this release cannot read");
    for (const change of decoded?.change ? [decoded.change] : (decoded?.pack ?? [])) {
      if (change.value !== null && this.#listener.convert) change.value = this.#listener.convert(change);
    }
    this.#replay.receive(message.seq, decoded, message.info.pending === 0);
    this.#messageLatch.open();
    this.#events.emit("progress");
  }

  /** Distinguishes an idle journal from a dead consumer, by polling the stream's info while no messages arrive. */
  async #monitorConsumer(created: string, signal: AbortSignal): Promise<void> {
    const replay = this.#replay;
    let lastProgress = { sequence: -1, at: 0 };
    while (!signal.aborted) {
      if (replay.sequence !== lastProgress.sequence)
        lastProgress = { sequence: replay.sequence, at: performance.now() };
      const isStalled = performance.now() - lastProgress.at >= STALL_TIMEOUT_MS;
      if (replay.settled && !isStalled) {
        // Each heartbeat ends this wait, so an idle reader has no timer that fires.
        await this.#messageLatch.wait(signal, Math.max(1, lastProgress.at + STALL_TIMEOUT_MS - performance.now()));
        continue;
      }

      const info = await this.#bus.imported.jsm.streams.info(this.#journal.stream);
      if (signal.aborted) return;
      if (info.created !== created) throw new Error("the stream was re-created");
      if (info.state.last_seq === replay.sequence) replay.settle();
      else if (isStalled && replay.sequence === lastProgress.sequence) throw new Error("deliveries have stopped");
      this.#events.emit("progress");
      await sleep(HEARTBEAT_MS / 2, signal);
    }
  }
}

/** Sends one pull request. The client's `consume` would stall at a message larger than what is left of a request. */
async function pullMessages(
  consumer: Consumer,
  size: PullSize,
  signal: AbortSignal,
  receive: (message: JsMsg) => void,
): Promise<void> {
  const messages = await consumer.fetch({ ...size, expires: PULL_TIMEOUT_MS });
  const stop = (): void => messages.stop();
  signal.addEventListener("abort", stop);
  try {
    for await (const message of messages) if (!signal.aborted) receive(message);
  } catch (err) {
    if (!isEndOfPull(err)) throw err;
  } finally {
    signal.removeEventListener("abort", stop);
    stop();
  }
}
