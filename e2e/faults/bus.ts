import { randomUUID } from "node:crypto";
import { type Bus, type changesJournal, connectBus } from "@classgate/bus";
import { AckPolicy, DeliverPolicy } from "@nats-io/jetstream";
import { type BusIdentity, type Sandbox, waitUntil } from "../harness/mod.ts";

/** The largest events of a campaign have 250 kB, and NATS disconnects a client that has 64 MiB pending. */
const MAX_FETCH_MESSAGES = 200;

export function connectAs(sandbox: Sandbox, identity: BusIdentity): Promise<Bus> {
  const { servers, tls } = sandbox.getBusOptions(identity);
  return connectBus({ natsUrl: servers, natsCaFile: tls.caFile, natsCertFile: tls.certFile, natsKeyFile: tls.keyFile });
}

export async function withBus<T>(sandbox: Sandbox, identity: BusIdentity, use: (bus: Bus) => Promise<T>): Promise<T> {
  const bus = await connectAs(sandbox, identity);
  return await use(bus).finally(() => bus.nats.close());
}

/** Reads the audit stream as a subscriber, from sequence `from` to its current end, and returns the next sequence. */
export function readAuditStream(sandbox: Sandbox, from: number, onMessage: (text: string) => void): Promise<number> {
  return withBus(sandbox, "subscriber", async ({ imported: { js, jsm } }) => {
    const stream = "CLASSGATE_AUDIT";
    const info = await jsm.consumers.add(stream, {
      name: randomUUID(),
      deliver_policy: DeliverPolicy.StartSequence,
      opt_start_seq: from,
      // Excludes heartbeats, which may be deleted after `num_pending` has counted them.
      filter_subject: "classgate.audit.*.*.*",
      ack_policy: AckPolicy.None,
      mem_storage: true,
      num_replicas: 1,
    });
    const consumer = js.consumers.getConsumerFromInfo(info);
    let nextSequence = from;
    for (let pending = info.num_pending; pending > 0;) {
      const before = nextSequence;
      for await (const message of await consumer.fetch({
        max_messages: Math.min(pending, MAX_FETCH_MESSAGES),
        expires: 5000,
      })) {
        onMessage(message.string());
        nextSequence = message.seq + 1;
        pending--;
      }
      if (nextSequence === before)
        throw new Error(`fetch from ${stream} returned no message at sequence ${nextSequence}`);
    }
    await jsm.consumers.delete(stream, info.name);
    return nextSequence;
  });
}

/** Fills a journal's stream until not even a head message fits. Its writers must be stopped. */
export function fillJournal(sandbox: Sandbox, owner: BusIdentity, { prefix }: typeof changesJournal): Promise<void> {
  return withBus(sandbox, owner, async ({ js }) => {
    for (let size = 2 ** 21, serial = 0; size >= 1; serial++) {
      const publish = () =>
        js.publish(`${prefix}.1.filler.${serial}`, Buffer.alloc(size)).catch((err) => {
          if (!/maximum bytes/.test(err.message)) throw err;
          size /= 8;
        });
      await waitUntil(publish, { what: "NATS to accept a message, or to be full" });
    }
  });
}

/** Returns the event that stores an object in a journal, alone or in a pack, and its key's subject. Reads as `owner`. */
export function readStoredEntry(
  sandbox: Sandbox,
  owner: BusIdentity,
  { stream, prefix }: typeof changesJournal,
  resource: string,
  name: string,
): Promise<{ subject: string; text: string }> {
  return withBus(sandbox, owner, async ({ jsm }) => {
    const message = await jsm.streams.getMessage(stream, { last_by_subj: `${prefix}.*.${resource}.${name}` });
    if (message) return { subject: message.subject, text: message.string() };
    const { state } = await jsm.streams.info(stream, { subjects_filter: `${prefix}.*.pack.*` });
    const packs = await Promise.all(
      Object.keys(state.subjects ?? {}).map((subject) => jsm.streams.getMessage(stream, { last_by_subj: subject })),
    );
    const event = packs
      .toSorted((a, b) => a.seq - b.seq)
      .flatMap((pack) => pack.json())
      .findLast(({ data }) => data.resource === resource && data.name === name);
    if (!event) throw new Error(`${stream} has no ${resource}/${name}`);
    return { subject: `${prefix}.${event.data.epoch}.${resource}.${name}`, text: JSON.stringify(event) };
  });
}
