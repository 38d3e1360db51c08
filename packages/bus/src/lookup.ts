/**
 * A lookup requests an uncached read of part of the state. It goes from a service to the policy cache and on to the watcher.
 * The objects arrive through the journals like any change, so the response is only a position to wait for.
 */
import { getErrorMessage } from "@classgate/async";
import type { Logger } from "@classgate/service-host";
import type { Msg } from "@nats-io/transport-node";
import * as z from "zod";
import type { Bus } from "./connect.ts";
import { type Position, positionSchema } from "./journal/format.ts";

const name = z.string().regex(/^[\w.-]{0,253}$/, "is not a name");

const lookupSchema = z.object({
  /** A namespace, and with it the Tenant that it then names, and every ClassPolicy and ClassGrant. */
  namespace: name.optional(),
  tenant: name.optional(),
  /** Resources to list in full, such as class kinds. */
  lists: z.array(name).max(128).readonly().default([]),
  /** A list that started at most this long ago is sufficient. */
  withinMs: z.number().nonnegative().optional(),
  /** Requests that the watcher verify, for a limited time, that its watches are alive. */
  proveFresh: z.boolean().optional(),
});
export type Lookup = z.input<typeof lookupSchema>;

export interface Endpoint<S extends z.ZodType> {
  readonly subject: string;
  readonly schema: S;
  readonly service: string;
}

export const policyCacheEndpoint = { subject: "classgate.lookup", schema: lookupSchema, service: "the policy cache" };
export const watcherEndpoint = { subject: "classgate.read", schema: lookupSchema, service: "the watcher" };

/** No hop of a lookup waits longer than this. */
export const LOOKUP_TIMEOUT_MS = 3000;
const MAX_LOOKUP_BYTES = 16 * 1024;
const MAX_LOOKUPS_IN_FLIGHT = 2000;

const responseSchema = z.union([z.object({ position: positionSchema }), z.object({ error: z.string() })]);

export async function sendRequest<S extends z.ZodType>(
  bus: Bus,
  endpoint: Endpoint<S>,
  lookup: z.input<S>,
): Promise<Position> {
  const reply = await bus.nats
    .request(endpoint.subject, JSON.stringify(lookup), { timeout: LOOKUP_TIMEOUT_MS })
    .catch((cause) => {
      throw new Error(`${endpoint.service} did not respond`, { cause });
    });
  const response = responseSchema.parse(reply.json());
  if ("error" in response) throw new Error(response.error);
  return response.position;
}

/** Serves the lookups of `endpoint` with `handle` until `signal` is aborted. */
export function serveRequests<S extends z.ZodType>(
  { bus, log, signal }: { bus: Bus; log: Logger; signal: AbortSignal },
  endpoint: Endpoint<S>,
  handle: (lookup: z.output<S>) => Promise<Position>,
): void {
  if (signal.aborted) return;
  let inFlightCount = 0;
  const handleMessage = async (message: Msg): Promise<Position> => {
    if (message.data.length > MAX_LOOKUP_BYTES) throw new Error(`a lookup may have ${MAX_LOOKUP_BYTES} bytes at most`);
    if (inFlightCount > MAX_LOOKUPS_IN_FLIGHT) throw new Error(`${endpoint.service} has too many lookups in flight`);
    const parsed = endpoint.schema.safeParse(message.json());
    if (!parsed.success) throw new Error(`malformed lookup: ${z.prettifyError(parsed.error)}`);
    return handle(parsed.data);
  };
  const subscription = bus.nats.subscribe(endpoint.subject, {
    callback: (err, message) => {
      // NATS checks no reply subject, and this service may publish policy. `_R_` is an inbox in another account.
      if (err || !/^(_INBOX|_R_)\./.test(message.reply ?? "")) return;
      inFlightCount++;
      handleMessage(message)
        .then(
          (position) => ({ position }),
          (failure) => ({ error: getErrorMessage(failure) }),
        )
        .then((result) => {
          inFlightCount--;
          message.respond(JSON.stringify(result));
        })
        .catch((failure) => log.warn({ reason: getErrorMessage(failure) }, "cannot send a lookup response"));
    },
  });
  signal.addEventListener("abort", () => subscription.unsubscribe());
}
