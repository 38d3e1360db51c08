/**
 * Attributes changes of rules and of namespaces' labels to users. Only admission sees the user, and only the history sees what
 * was stored: an allowed edit can still be denied by another webhook, or fail with a conflict. So admission announces each
 * edit before it responds, and the history names a user only if both the previous and the current state match.
 */

import { withTimeout } from "@classgate/async";
import { truncateText } from "@classgate/audit-events";
import type { Bus } from "@classgate/bus";
import {
  asObject,
  computeHexDigest,
  type Entry,
  type GroupResource,
  type JsonObject,
  policyResources,
  toEntry,
} from "@classgate/policy";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import { getStateCodec } from "./state-codecs.ts";

const SUBJECT = "classgate.edit";
const ANNOUNCE_TIMEOUT_MS = 500;
/** An allowed edit that is not stored within this time was most likely denied later, and is not attributed. */
const ATTRIBUTION_WINDOW_MS = 5000;
/** Until the API server's request timeout it may still be stored, so it makes another user's equal edit ambiguous. */
const CONFLICT_WINDOW_MS = 60_000;

const editSchema = z.object({ change: z.string(), user: z.string() });
export type Edit = z.infer<typeof editSchema>;

/** The parts of an AdmissionReview's request that describe an edit. */
export interface EditRequest {
  readonly resource: GroupResource;
  readonly userInfo: { readonly username: string };
  readonly dryRun?: boolean | null | undefined;
  readonly object?: JsonObject | null | undefined;
  readonly oldObject?: JsonObject | null | undefined;
}

/** Returns the same id for admission's objects and the cache's entries. A pending deletion can increment the generation. */
function getChangeId(resource: string, previous: Entry | undefined, current: Entry | undefined): string {
  const states = [previous, current].map((entry) => entry && getStateCodec(resource)?.toState(entry));
  return computeHexDigest([resource, current ? states : asObject(previous).uid]);
}

/** Returns undefined if `request` stores nothing new, or if its resource's changes are not attributed. */
export function extractEdit(request: EditRequest, tenantLabel: string): Edit | undefined {
  const { resource: api, object, oldObject, userInfo, dryRun } = request;
  const row = policyResources.find(({ group, resource }) => group === api.group && resource === api.resource);
  if (dryRun || !row || !getStateCodec(row.resource)?.authored) return undefined;
  // An earlier request already deleted it.
  if (!object && asObject(oldObject?.metadata).deletionTimestamp) return undefined;
  const [previous, current] = [oldObject, object].map((each) =>
    each ? toEntry(row.resource, each, tenantLabel) : undefined,
  );
  return { change: getChangeId(row.resource, previous, current), user: truncateText(userInfo.username) };
}

/** Returns the function that admission awaits for each allowed request. That function never throws, and has a timeout. */
export function createEditAnnouncer(
  { config }: { readonly config: { readonly audit: string; readonly tenantLabel: string } },
  connecting: Bus | Promise<Bus>,
): (request: EditRequest) => Promise<void> {
  let bus: Bus | undefined;
  void Promise.resolve(connecting).then((connected) => (bus = connected));
  const announce = async (request: EditRequest): Promise<void> => {
    const edit = config.audit !== "off" && extractEdit(request, config.tenantLabel);
    if (!edit || !bus) return;
    bus.nats.publish(SUBJECT, JSON.stringify(edit));
    // Once NATS has the edit, it precedes the change. Unlike a flush, this fails immediately while disconnected.
    await withTimeout(bus.nats.rtt(), ANNOUNCE_TIMEOUT_MS, "NATS round trip");
  };
  return (request) => announce(request).catch(() => {});
}

/** Tracks recently announced edits. */
export class AuthorTracker {
  /** When each user last announced a change. It has no size limit, since an evicted edit could hide a conflict. */
  readonly #editsByChangeId = new LRUCache<string, Map<string, number>>({
    ttl: CONFLICT_WINDOW_MS,
    ttlAutopurge: true,
  });

  listen({ nats }: Bus): void {
    nats.subscribe(SUBJECT, {
      callback: (err, message) => {
        try {
          if (!err) this.add(editSchema.parse(message.json()));
        } catch {
          // A malformed announcement attributes nothing.
        }
      },
    });
  }

  add({ change, user }: Edit, now = performance.now()): void {
    const users = this.#editsByChangeId.get(change) ?? new Map<string, number>();
    this.#editsByChangeId.set(change, users.set(user, now));
  }

  /** Returns the user who made a change that was just stored, or null unless exactly one user matches. */
  getAuthor(
    resource: string,
    previous: Entry | undefined,
    current: Entry | undefined,
    now = performance.now(),
  ): string | null {
    const users = this.#editsByChangeId.get(getChangeId(resource, previous, current)) ?? [];
    const [only, conflicting] = [...users].filter(([, at]) => now - at <= CONFLICT_WINDOW_MS);
    return only && !conflicting && now - only[1] <= ATTRIBUTION_WINDOW_MS ? only[0] : null;
  }
}
