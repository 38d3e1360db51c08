/**
 * A journal is a keyed state on a JetStream stream that keeps the last message of each subject.
 *
 * One writer at a time claims the head by compare-and-set, which starts an epoch. It purges earlier messages, writes the
 * full state under that epoch's subjects, marks the epoch complete in the head, and continues with changes and a
 * heartbeat. A superseded writer can write only to its own epoch's subjects, which readers ignore.
 */
import * as z from "zod";
import { encodeSubjectToken } from "../token.ts";
import { getMonotonicTime } from "./peer-clock.ts";

export interface Journal {
  readonly stream: string;
  readonly prefix: string;
  /** The CloudEvents source. */
  readonly source: string;
}

/** The changes that the watcher observes in the API server. */
export const changesJournal: Journal = {
  stream: "CLASSGATE_CHANGES",
  prefix: "classgate.change",
  source: "/classgate/watcher",
};

/** The entries that the policy cache derives from those changes. This stream is the KV bucket `classgate`. */
export const policyJournal: Journal = {
  stream: "KV_classgate",
  prefix: "$KV.classgate",
  source: "/classgate/policy-cache",
};

export const HEARTBEAT_MS = 1000;
/** A standby claims a head that has not changed for this long. */
export const TAKEOVER_TIMEOUT_MS = 5 * HEARTBEAT_MS;

export const MIB = 1024 * 1024;

export interface SizeLimits {
  /** One entry's message. */
  readonly entryBytes: number;
  /** The messages of all entries together. */
  readonly stateBytes: number;
}

/** An entry stays under NATS's `max_payload` of 4 MiB. A state must fit twice in a reader's memory, during a replay. */
export const journalLimits: SizeLimits = { entryBytes: 3 * MIB, stateBytes: 128 * MIB };

/** A reader that has reached a position has everything that was written before it. */
export const positionSchema = z.object({ epoch: z.number().int(), sequence: z.number().int() });
export type Position = z.output<typeof positionSchema>;

const HEAD_TYPE = "dev.classgate.head.v2";
const CHANGE_TYPE = "dev.classgate.change.v2";

const headSchema = z.object({
  /** Null once the writer has stepped down. */
  holder: z.string().nullable(),
  epoch: z.number().int(),
  /**
   * The number of entries, the number that are in no pack, and the time since they last matched the API server: a duration,
   * since two nodes' clocks may differ. Null until the epoch is complete, and once the writer has stepped down.
   */
  complete: z.object({ entries: z.number().int(), loose: z.number().int(), ageMs: z.number() }).nullable(),
});
export type Head = z.output<typeof headSchema>;

const changeSchema = z.object({
  epoch: z.number().int(),
  resource: z.string(),
  name: z.string(),
  /** Null for a deletion. */
  value: z.unknown(),
});
export type Change = z.output<typeof changeSchema>;

export function getEntryKey({ resource, name }: Pick<Change, "resource" | "name">): string {
  return `${resource}/${name}`;
}

const headEvent = z.object({ type: z.literal(HEAD_TYPE), time: z.string(), data: headSchema });
const changeEvent = z.object({ type: z.literal(CHANGE_TYPE), time: z.string(), data: changeSchema });
const messageSchema = z.compile(z.union([changeEvent, headEvent, z.array(changeEvent).min(1)]));

export function getHeadSubject(journal: Journal): string {
  return `${journal.prefix}.head`;
}

export function getEntrySubject(journal: Journal, { epoch, resource, name }: Change): string {
  return `${journal.prefix}.${epoch}.${resource}.${encodeSubjectToken(name)}`;
}

/** No resource has this name. */
export function getPackSubject(journal: Journal, epoch: number, index: number): string {
  return `${journal.prefix}.${epoch}.pack.${index}`;
}

export function encodeHead(journal: Journal, id: string, head: Head): string {
  return encodeCloudEvent(journal, id, HEAD_TYPE, getMonotonicTime(), head);
}

/** `observedAt` is when the watcher observed the change, by this process's monotonic clock. */
export function encodeChange(journal: Journal, id: string, change: Change, observedAt: number): string {
  return encodeCloudEvent(journal, id, CHANGE_TYPE, observedAt, change);
}

function encodeCloudEvent({ source }: Journal, id: string, type: string, time: number, data: object): string {
  return JSON.stringify({ specversion: "1.0", id, source, type, time: new Date(time).toISOString(), data });
}

/** `time` is by the writer's monotonic clock. */
export type JournalMessage =
  | { time: number; head: Head; change?: never; pack?: never }
  | { time: number; change: Change; head?: never; pack?: never }
  | { pack: Change[]; head?: never; change?: never };

/** Returns undefined unless `text` holds events of a type and version that this release supports. */
export function decodeMessage(text: string): JournalMessage | undefined {
  try {
    const event = messageSchema.parse(JSON.parse(text));
    if (Array.isArray(event)) return { pack: event.map(({ data }) => data) };
    const time = Date.parse(event.time);
    if (Number.isNaN(time)) return undefined;
    return event.type === HEAD_TYPE ? { head: event.data, time } : { change: event.data, time };
  } catch {
    return undefined;
  }
}
