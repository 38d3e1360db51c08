// The package's export `classgate/subscribe`. `npm run generate` generates its declarations, api.d.ts, from this file.

import type { AuditEvent, DecisionEvent, Outcome } from "@classgate/audit-events";
import { type Bus, busSettings, connectBus } from "@classgate/bus";
import { parseConfig } from "@classgate/config";
import type { SubscribeOptions } from "./options.ts";
import { subscribe as subscribeOn } from "./subscribe.ts";

export interface Connection {
  close(): Promise<void>;
}

/** Connects as CLASSGATE_NATS_URL, CLASSGATE_NATS_CA_FILE, CLASSGATE_NATS_CERT_FILE and CLASSGATE_NATS_KEY_FILE say. */
export async function connect(env: Readonly<Record<string, string | undefined>> = process.env): Promise<Connection> {
  const bus = await connectBus(parseConfig(busSettings, env));
  const close = async (): Promise<void> => {
    // Sends the last acknowledgements. Without NATS, the events are only redelivered.
    await bus.nats.flush().catch(() => {});
    await bus.nats.close();
  };
  return { ...bus, close };
}

/** An event counts as handled when the loop asks for the next. One at which it breaks or throws comes again. */
export function subscribe(
  connection: Connection,
  options: SubscribeOptions & ({ outcome: Outcome } | { category: "decision" }),
): AsyncGenerator<DecisionEvent, void>;
export function subscribe(connection: Connection, options?: SubscribeOptions): AsyncGenerator<AuditEvent, void>;
export function subscribe(connection: Connection, options?: SubscribeOptions): AsyncGenerator<AuditEvent, void> {
  return subscribeOn(connection as Connection & Bus, options);
}
