import { getErrorMessage, retry, waitForAbort } from "@classgate/async";
import { type Config, setting } from "@classgate/config";
import { type Logger, registerSampledGauge, type Service } from "@classgate/service-host";
import { type JetStreamClient, type JetStreamManager, jetstream, jetstreamManager } from "@nats-io/jetstream";
import { type ConnectionOptions, connect, type NatsConnection } from "@nats-io/transport-node";
import * as z from "zod";

export const busSettings = {
  natsUrl: setting.list(z.string().regex(/^((tls|nats):\/\/)?[^\s/@]+$/, "must be like tls://host:4222")),
  natsCaFile: setting.file(),
  natsCertFile: setting.file(),
  natsKeyFile: setting.file(),
};

/** For the service that owns a stream. */
export const streamSettings = { natsReplicas: z.coerce.number().int().min(1).max(5).default(1) };

export interface Bus {
  readonly nats: NatsConnection;
  /** For publishing, and for the stream that this identity owns. */
  readonly js: JetStreamClient;
  readonly jsm: JetStreamManager;
  /** For reading other identities' streams, which are in other accounts. */
  readonly imported: { readonly js: JetStreamClient; readonly jsm: JetStreamManager };
}

const IMPORTED_API_PREFIX = "classgate.api";

/** Shorter than the takeover timeout, so that a writer detects a dead server before a standby replaces it. */
export const JETSTREAM_TIMEOUT_MS = 3000;

/** Connects once, over TLS with a client certificate, and then reconnects indefinitely, re-reading the files. */
export async function connectBus(config: Config<typeof busSettings>, options: ConnectionOptions = {}): Promise<Bus> {
  const nats = await connect({
    servers: config.natsUrl,
    tls: { caFile: config.natsCaFile, certFile: config.natsCertFile, keyFile: config.natsKeyFile },
    timeout: 2000,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 200,
    reconnectJitterTLS: 200,
    ignoreAuthErrorAbort: true,
    // Servers advertise pod addresses, which their certificates do not name.
    ignoreClusterUpdates: true,
    // A frozen server keeps its connections open.
    pingInterval: 1000,
    maxPingOut: 3,
    noAsyncTraces: true,
    ...options,
  });
  const createClients = async (apiPrefix: string): Promise<Bus["imported"]> => {
    // No identity may request its account info, which `checkAPI` would do.
    const settings = { apiPrefix, timeout: JETSTREAM_TIMEOUT_MS, checkAPI: false };
    return { js: jetstream(nats, settings), jsm: await jetstreamManager(nats, settings) };
  };
  return { nats, ...(await createClients("$JS.API")), imported: await createClients(IMPORTED_API_PREFIX) };
}

/**
 * Resolves with the connection of `service` once it is established. The connection closes on shutdown, after everything
 * that was started later. If the service stops first, the promise never settles.
 */
export function startBusConnection(service: Service<typeof busSettings>): Promise<Bus> {
  let connected = false;
  registerSampledGauge(service.registry, "classgate_bus_connected", "1 while connected to NATS.", () =>
    Number(connected),
  );

  const { promise, resolve } = Promise.withResolvers<Bus>();
  service.spawn(async (signal) => {
    const bus = await Promise.race([connectWithRetry(service, signal), waitForAbort(signal)]);
    if (!bus) return;
    connected = true;
    resolve(bus);

    signal.addEventListener("abort", () => void bus.nats.close());
    await logStatus(bus.nats, service.log, (isConnected) => (connected = isConnected));
    if (!signal.aborted) throw new Error("the connection to NATS was closed", { cause: await bus.nats.closed() });
  });
  return promise;
}

function connectWithRetry({ config, log }: Service<typeof busSettings>, signal: AbortSignal): Promise<Bus> {
  return retry(() => connectBus(config), {
    signal,
    minTimeout: 50,
    maxTimeout: 500,
    randomize: true,
    onFailedAttempt({ error, retriesConsumed }) {
      if (retriesConsumed % 20 === 0) log.warn({ reason: getErrorMessage(error) }, "waiting for NATS");
    },
  });
}

/** Logs status changes. Resolves when the connection is closed. */
async function logStatus(nats: NatsConnection, log: Logger, onConnected: (connected: boolean) => void): Promise<void> {
  for await (const status of nats.status()) {
    if (status.type === "error") log.warn({ reason: getErrorMessage(status.error) }, "NATS reported an error");
    if (status.type !== "disconnect" && status.type !== "reconnect") continue;
    const connected = status.type === "reconnect";
    onConnected(connected);
    log[connected ? "info" : "warn"](
      { server: status.server },
      connected ? "reconnected to NATS" : "disconnected from NATS",
    );
  }
}
