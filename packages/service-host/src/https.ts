/**
 * The HTTPS server, on node:https under both runtimes. `Deno.serve` is faster, but it cannot close one connection, and
 * it changes its certificate only by closing its listener, which resets connections even while a second one is open.
 */
import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { createServer, type Server } from "node:https";
import { isDeepStrictEqual } from "node:util";
import { getErrorMessage, sleep } from "@classgate/async";
import { type Config, setting } from "@classgate/config";
import { getRequestListener } from "@hono/node-server";
import { NO_HANDSHAKE_TIMEOUT, setHandshakeTimeout } from "./handshake-timeout.ts";
import { setIdleTimeout } from "./idle-timeout.ts";
import { IDLE_TIMEOUT_MS, listen, REQUEST_TIMEOUT_MS, slowClientLimits } from "./listen.ts";
import { registerSampledGauge } from "./metrics.ts";
import type { Service } from "./service.ts";

export const httpsSettings = {
  port: setting.port().default(8443),
  tlsCertFile: setting.file(),
  tlsKeyFile: setting.file(),
};

const RELOAD_INTERVAL_MS = 1000;
const DRAIN_TIMEOUT_MS = 10_000;

/** PEM text. */
export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

/** Returns the current serving certificate. */
export type CertificateSource = (signal?: AbortSignal) => Promise<KeyPair>;

export interface HttpsOptions {
  /** Polled every second. A new certificate applies only to new connections. */
  readonly certificate: CertificateSource;
  /** If set, the server requests client certificates. */
  readonly clients?: ClientCertificates | undefined;
  /** True if a response may be idle for minutes, as a watch is. The application must then end it. */
  readonly allowLongRunning?: boolean;
}

export interface ClientCertificates {
  /** Returns the client CAs as PEM. Polled every second. */
  getCaBundle(): string | Promise<string>;
  /** When false, any client can connect, and the application must verify the chain itself. */
  readonly required: boolean;
}

export function createFileCertificateSource(config: Omit<Config<typeof httpsSettings>, "port">): CertificateSource {
  // A Secret volume is in memory, and an asynchronous read would wake the thread pool for each system call.
  return async () => ({
    cert: readFileSync(config.tlsCertFile, "utf8"),
    key: readFileSync(config.tlsKeyFile, "utf8"),
  });
}

/** Serves over TLS, reloads the certificates, and on shutdown finishes the requests in flight. */
export async function serveHttps(
  service: Service<Pick<typeof httpsSettings, "port">>,
  respond: RequestListener,
  { certificate, clients, allowLongRunning }: HttpsOptions,
): Promise<void> {
  const { config, log, draining } = service;
  const loadCredentials = async (signal?: AbortSignal): Promise<KeyPair> => ({
    ...(await certificate(signal)),
    ...(clients && { ca: await clients.getCaBundle() }),
  });
  let credentials = validateKeyPair(await loadCredentials());

  const tls = {
    requestCert: !!clients,
    rejectUnauthorized: !!clients?.required,
    handshakeTimeout: NO_HANDSHAKE_TIMEOUT,
  };
  const server = createServer({ ...credentials, ...tls, ...slowClientLimits }, (request, response) => {
    // The client then reconnects while it has no request in flight.
    if (draining.aborted) response.setHeader("connection", "close");
    respond(request, response);
  });
  setHandshakeTimeout(server, REQUEST_TIMEOUT_MS);
  if (allowLongRunning) server.keepAliveTimeout = IDLE_TIMEOUT_MS;
  else setIdleTimeout(server, IDLE_TIMEOUT_MS);
  await listen(server, config.host, config.port);
  service.onStop(() => drainServer(server));

  registerSampledGauge(
    service.registry,
    "classgate_certificate_expiry_timestamp_seconds",
    "When the serving certificate expires.",
    () => Date.parse(new X509Certificate(credentials.cert).validTo) / 1000,
  );
  service.spawn(async (signal) => {
    let lastErrorMessage = "";
    for (await sleep(RELOAD_INTERVAL_MS, signal); !signal.aborted; await sleep(RELOAD_INTERVAL_MS, signal)) {
      try {
        const latest = await loadCredentials(signal);
        if (isDeepStrictEqual(latest, credentials)) continue;
        server.setSecureContext(validateKeyPair(latest));
        credentials = latest;
        log.info("reloaded the certificates");
      } catch (err) {
        if (signal.aborted) return;
        if (lastErrorMessage !== getErrorMessage(err))
          log.warn({ reason: getErrorMessage(err) }, "keeping the previous certificates");
        lastErrorMessage = getErrorMessage(err);
      }
    }
  });
}

export function serveMutualTls(
  service: Service<typeof httpsSettings>,
  app: { fetch(request: Request, env: never): Response | Promise<Response> },
  clients: ClientCertificates,
): Promise<void> {
  const respond = getRequestListener((request, env) => app.fetch(request, env as never));
  return serveHttps(service, respond, {
    certificate: createFileCertificateSource(service.config),
    clients,
    allowLongRunning: true,
  });
}

async function drainServer(server: Server): Promise<void> {
  // The server would wait for connections that become idle after the call to close.
  const closeIdleTimer = setInterval(() => server.closeIdleConnections(), 50);
  await Promise.race([new Promise((resolve) => server.close(resolve)), sleep(DRAIN_TIMEOUT_MS)]);
  clearInterval(closeIdleTimer);
}

/** Returns `pair`, or throws on a mismatch: the files may be read in the middle of a renewal, and Deno does not check. */
function validateKeyPair(pair: KeyPair): KeyPair {
  if (new X509Certificate(pair.cert).checkPrivateKey(createPrivateKey(pair.key))) return pair;
  throw new Error("the serving certificate does not match the private key");
}
