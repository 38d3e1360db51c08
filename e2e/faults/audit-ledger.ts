import { createReadStream, statSync } from "node:fs";
import { createInterface } from "node:readline";
import { getHostWorkload } from "../harness/fault-controls.ts";
import { type Replica, type Sandbox, waitUntil } from "../harness/mod.ts";
import { readAuditStream } from "./bus.ts";

const UID_LENGTH = 36;
const extractUids = (text: string) => text.match(/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g) ?? [];

/**
 * Tracks each denial and default, by its request's uid, into the audit stream and on to the sink. The only permitted
 * losses are a killed replica's buffer, and events that were in the stream when every replica of it was wiped.
 * Without NATS, only admission's output is checked.
 */
export class AuditLedger {
  /** The number of events that were found in the stream when first expected, and again later, and in the sink. */
  verifiedCount = 0;
  readonly #sandbox: Sandbox;
  readonly #expected = new Map<string, { replica: Replica; sentAt: number }>();
  readonly #stored = new Set<string>();
  readonly #excusedBefore = new Map<Replica, number>();
  readonly #outputOffsets = new Map<Replica, number>();
  #nextSequence = 1;
  #countedSize = 0;

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  expect(uid: string, replica: Replica, sentAt: number): void {
    this.#expected.set(uid, { replica, sentAt });
  }

  recordKill(replica: Replica): void {
    this.#excusedBefore.set(replica, performance.now());
  }

  recordWipe(): void {
    for (const replica of this.#sandbox.listReplicas("admission")) this.recordKill(replica);
    this.#stored.clear();
    this.#nextSequence = 1;
    this.#countedSize = 0;
  }

  /** Waits until every expected event is in the stream. Call it while no reviews are being sent. */
  async waitUntilStored(): Promise<void> {
    if (this.#expected.size === 0) return;
    await waitUntil(
      async () => {
        await this.#readNew((text) => {
          for (const uid of extractUids(text)) if (this.#expected.delete(uid)) this.#stored.add(uid);
        });
        const outstanding = [...this.#expected].filter(
          ([, it]) => it.sentAt > (this.#excusedBefore.get(it.replica) ?? 0),
        );
        if (outstanding.length > 0)
          throw new Error(`${outstanding.length} audit events are missing, such as ${outstanding[0]?.[0]}`);
      },
      { what: "the audit events of the completed reviews", interval: 250 },
    );
    this.#expected.clear();
  }

  /** Throws unless every event that was seen in the stream is still in it, and has reached the sink. */
  async verify(): Promise<void> {
    const { size } = this.#stored;
    if (size === 0) return;
    const createCheck = (location: string, read: (onText: (text: string) => void) => Promise<unknown>) => async () => {
      const missing = new Set(this.#stored);
      await read((text) => {
        for (const uid of extractUids(text)) missing.delete(uid);
      });
      if (missing.size > 0)
        throw new Error(`${location} lacks ${missing.size} of ${size} audit events, such as ${[...missing][0]}`);
    };
    const options = { what: "the acknowledged audit events", interval: 1000, timeout: 120_000 };
    const checkStream = createCheck("the stream", (onText) => readAuditStream(this.#sandbox, 1, onText));
    if (this.#hasStream) await waitUntil(checkStream, options);
    await waitUntil(
      createCheck("the sink", (onText) => this.#readSink(onText)),
      options,
    );
    this.verifiedCount += size - this.#countedSize;
    this.#countedSize = size;
  }

  get #hasStream(): boolean {
    return this.#sandbox.listReplicas("nats").length > 0;
  }

  async #readNew(onText: (text: string) => void): Promise<void> {
    if (this.#hasStream) {
      this.#nextSequence = await readAuditStream(this.#sandbox, this.#nextSequence, onText);
      return;
    }
    for (const replica of this.#sandbox.listReplicas("admission")) {
      const start = this.#outputOffsets.get(replica) ?? 0;
      this.#outputOffsets.set(replica, Math.max(0, statSync(replica.outputFile).size - UID_LENGTH));
      await readOutput(replica, start, onText);
    }
  }

  async #readSink(onText: (text: string) => void): Promise<void> {
    for (const replica of this.#sandbox.listReplicas(getHostWorkload(this.#sandbox, "audit")))
      await readOutput(replica, 0, onText);
  }
}

async function readOutput({ outputFile }: Replica, start: number, onText: (text: string) => void): Promise<void> {
  for await (const line of createInterface({ input: createReadStream(outputFile, { start }) })) onText(line);
}
