import type { IncomingMessage } from "node:http";
import { Agent, type RequestOptions, request } from "node:https";
import { text } from "node:stream/consumers";
import { getErrorMessage } from "@classgate/async";
import type { Environment } from "@classgate/config";
import {
  type ClusterConnection,
  type Credentials,
  type KubeconfigOptions,
  loadInClusterConnection,
  loadKubeconfigConnection,
} from "./kubeconfig.ts";
import type { k8s } from "./models.ts";

export interface CallOptions {
  readonly query?: Readonly<Record<string, string | undefined>>;
  readonly body?: unknown;
  readonly contentType?: string;
  readonly accept?: string | undefined;
  readonly signal?: AbortSignal | undefined;
  /** How long the server may send no data, from the first attempt to connect. */
  readonly timeoutMs?: number;
}

/** An error response from the API server. */
export class ApiError extends Error {
  override name = "ApiError";
  readonly status: number;
  readonly retryAfterMs: number;
  /** The `details.causes` of a Status, such as the invalid fields of a 422. */
  readonly causes: readonly k8s.V1StatusCause[];

  constructor(status: number, message: string, retryAfterMs = 0, causes: readonly k8s.V1StatusCause[] = []) {
    super(message);
    this.status = status;
    this.retryAfterMs = retryAfterMs;
    this.causes = causes;
  }
}

export function hasStatus(err: unknown, ...statuses: number[]): boolean {
  return err instanceof ApiError && statuses.includes(err.status);
}

/** Returns a rejection handler that returns undefined for an `ApiError` with one of `statuses`, and rethrows any other error. */
export function ignoreStatus(...statuses: number[]): (err: unknown) => undefined {
  return (err) => {
    if (!hasStatus(err, ...statuses)) throw err;
  };
}

interface CachedCredentials {
  readonly options: Promise<Credentials>;
  /** On the clock of `performance.now()`. */
  expires: number;
}

/** Short enough to pick up a rotated ServiceAccount token long before the old one expires. */
const CREDENTIALS_TTL_MS = 30_000;

/** For TCP and TLS together. When packets are dropped, the kernel alone would try for over two minutes. */
const CONNECT_TIMEOUT_MS = 10_000;

/** Node resets a new tunnel if handshake bytes arrive before a request is assigned to it, as from a nearby server. */
const MAX_TUNNEL_ATTEMPTS = 10;

/** Calls the API server with a kubeconfig's credentials, over keep-alive connections and with timeouts. */
export class KubeClient {
  readonly server: string;
  /** The namespace of the kubeconfig's context. */
  readonly namespace: string;
  readonly #connection: ClusterConnection;
  readonly #agent = new Agent({ keepAlive: true, maxFreeSockets: 16 });
  #credentials: CachedCredentials | undefined;

  constructor(target: KubeconfigOptions | ClusterConnection = {}) {
    this.#connection = "server" in target ? target : loadKubeconfigConnection(target);
    this.server = this.#connection.server;
    this.namespace = this.#connection.namespace ?? "default";
  }

  /** A service's client: from KUBECONFIG, else the pod's ServiceAccount. It ignores ~/.kube/config and HTTPS_PROXY. */
  static forService(env: Environment): KubeClient {
    return new KubeClient(env.KUBECONFIG ? { kubeconfig: env.KUBECONFIG, env: {} } : loadInClusterConnection(env));
  }

  async call<T>(method: string, path: string, options: CallOptions = {}): Promise<T> {
    return JSON.parse(await text(await this.open(method, path, options))) as T;
  }

  /** Returns the body of a successful response as a stream, or throws an `ApiError`. */
  async open(method: string, path: string, options: CallOptions = {}): Promise<IncomingMessage> {
    const response = await this.send(method, path, options);
    const status = response.statusCode ?? 0;
    if (status < 300) return response;
    const body = await text(response);
    const isStatus = response.headers["content-type"]?.startsWith("application/json");
    const { message, details }: k8s.V1Status = isStatus ? JSON.parse(body) : {};
    const retryAfterMs = (Number(response.headers["retry-after"]) || 0) * 1000;
    throw new ApiError(status, `${status} ${message || body.slice(0, 200).trim()}`, retryAfterMs, details?.causes);
  }

  /** Returns the response, whatever its status. The caller reads its body. */
  async send(method: string, path: string, options: CallOptions = {}): Promise<IncomingMessage> {
    const url = new URL(this.server + path);
    for (const [name, value] of Object.entries(options.query ?? {})) if (value) url.searchParams.set(name, value);
    const credentials = this.#getCredentials();
    const response = await this.#sendRequest(method, url, await credentials.options, options);
    // A late 401 for these credentials must not discard newer ones, or each concurrent call would start a login.
    if (response.statusCode === 401) credentials.expires = 0;
    return response;
  }

  /** Closes idle connections, which would keep a short-lived process alive. */
  close(): void {
    this.#agent.destroy();
  }

  #sendRequest(
    method: string,
    url: URL,
    credentials: RequestOptions,
    options: CallOptions,
    attempt = 1,
  ): Promise<IncomingMessage> {
    const { signal, timeoutMs = 30_000 } = options;
    signal?.throwIfAborted();
    const headers = {
      accept: options.accept ?? "application/json",
      "content-type": options.contentType ?? "application/json",
      "user-agent": "classgate",
      ...credentials.headers,
    };
    return new Promise((resolve, reject) => {
      let response: IncomingMessage | undefined;
      let ended = false;
      let hasSocket = false;
      const call = request(url, { agent: this.#agent, ...credentials, method, headers }, (received) => {
        stopTimers();
        response = received.setTimeout(timeoutMs, onIdleTimeout);
        resolve(received);
      });
      const failRequest = (err: Error): void => {
        ended = true;
        stopTimers();
        (response ?? call).destroy(err);
        // A request that still waits for a proxy's socket reports nothing.
        reject(err);
      };
      const abort = (): void => failRequest(new Error(getErrorMessage(signal?.reason)));
      const onIdleTimeout = (): void => failRequest(createTimeoutError("sent no data for", timeoutMs));
      const connectTimeoutMs = Math.min(timeoutMs, CONNECT_TIMEOUT_MS);
      const connectTimer = setTimeout(
        () => failRequest(createTimeoutError("accepted no connection in", connectTimeoutMs)),
        connectTimeoutMs,
      );
      const responseTimer = setTimeout(onIdleTimeout, timeoutMs);
      const stopTimers = (): void => void [connectTimer, responseTimer].map(clearTimeout);
      call.on("socket", (socket) => {
        hasSocket = true;
        // When a reused connection closes, even by `failRequest`, Deno sends the request again on a new one.
        if (ended) socket.destroy();
        else if (call.reusedSocket) clearTimeout(connectTimer);
        else socket.once("secureConnect", () => clearTimeout(connectTimer));
      });
      // A proxy agent may emit "socket" after the handshake. A request that has been written is connected too.
      if (credentials.agent) call.once("finish", () => clearTimeout(connectTimer));
      signal?.addEventListener("abort", abort);
      call.on("close", () => {
        stopTimers();
        signal?.removeEventListener("abort", abort);
      });
      call.on("error", (err: NodeJS.ErrnoException) => {
        // The server may have closed an idle connection just as it was reused.
        const isStaleConnection = !response && call.reusedSocket && method === "GET";
        // Nothing was sent, so any method can be retried.
        const isUnsent = credentials.agent && !hasSocket && attempt < MAX_TUNNEL_ATTEMPTS;
        const shouldRetry = (isStaleConnection || isUnsent) && err.code === "ECONNRESET" && !ended;
        if (shouldRetry) resolve(this.#sendRequest(method, url, credentials, options, attempt + 1));
        else reject(err);
      });
      call.end(options.body === undefined ? undefined : JSON.stringify(options.body));
    });
  }

  /** Concurrent calls share one fetch, however long a login takes. Only a success is cached. */
  #getCredentials(): CachedCredentials {
    if (this.#credentials && this.#credentials.expires > performance.now()) return this.#credentials;
    const cached = { options: this.#connection.credentials(), expires: Number.POSITIVE_INFINITY };
    cached.options.then(
      ({ expiresAt }) => {
        cached.expires = performance.now() + (expiresAt === undefined ? CREDENTIALS_TTL_MS : expiresAt - Date.now());
      },
      () => {
        cached.expires = 0;
      },
    );
    this.#credentials = cached;
    return cached;
  }
}

function createTimeoutError(description: string, ms: number): Error {
  return Object.assign(new Error(`the API server ${description} ${ms / 1000} s`), { code: "ETIMEDOUT" });
}
