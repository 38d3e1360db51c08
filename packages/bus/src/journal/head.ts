import type { Bus } from "../connect.ts";
import { decodeMessage, encodeHead, getHeadSubject, type Head, type Journal } from "./format.ts";

export interface StoredHead {
  /** Zero if there is none. */
  readonly sequence: number;
  readonly head: Head | undefined;
}

export async function readHead({ jsm }: Bus, journal: Journal): Promise<StoredHead> {
  const message = await jsm.streams.getMessage(journal.stream, { last_by_subj: getHeadSubject(journal) });
  return { sequence: message?.seq ?? 0, head: message ? decodeMessage(message.string())?.head : undefined };
}

/** The sequences that the head, and if given the stream's last message, must still have. */
export interface ExpectedSequences {
  readonly lastSubjectSequence: number;
  readonly lastSequence?: number;
}

/** Replaces the head by compare-and-set, and returns the new head's sequence. */
export async function swapHead({ js }: Bus, journal: Journal, expect: ExpectedSequences, head: Head): Promise<number> {
  const event = encodeHead(journal, `${head.epoch}-head-${expect.lastSubjectSequence}`, head);
  const { seq } = await js.publish(getHeadSubject(journal), event, { expect });
  return seq;
}
