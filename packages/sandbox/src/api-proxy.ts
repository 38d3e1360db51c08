import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Agent, createServer, request, type Server } from "node:https";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Credential } from "@classgate/pki";
import { loopback } from "./ports.ts";

export interface ProxiedRequest {
  /** `Date.now()` on arrival. */
  time: number;
  method: string;
  url: string;
  watch: boolean;
}

/** A proxy between a service and the API server that records requests and injects faults. */
export class ApiProxy {
  readonly url: string;
  readonly requests: ProxiedRequest[] = [];
  /** Milliseconds by which each watch event is delayed. Their order is preserved. */
  watchDelay = 0;
  /** Milliseconds by which the response to any other request is delayed, after the API server has sent it. */
  readDelay = 0;
  /** While set, every new request gets this status (410, 429, 500…). */
  failWith: number | undefined;
  /** While set, a new request whose URL matches gets no response. */
  hangOn: RegExp | undefined;
  /** Returns the JSON to respond with instead of forwarding the request for `url`, or undefined to forward it. */
  getStandInResponse: ((url: URL) => string | undefined) | undefined;
  readonly #watches = new Set<ServerResponse>();
  readonly #silenced = new WeakSet<ServerResponse>();
  readonly #server: Server;
  readonly #port: number;
  readonly #target: string;
  readonly #agent: Agent;
  #released = Promise.resolve();
  #readBreakpoint: { url: RegExp; caught(release: () => void): void } | undefined;

  constructor(options: { port: number; target: string; ca: string; credential: Credential }) {
    this.url = `https://${loopback}:${options.port}`;
    this.#port = options.port;
    this.#target = options.target;
    this.#agent = new Agent({ keepAlive: true, ca: options.ca });
    this.#server = createServer({ ...options.credential, keepAliveTimeout: 0 }, (incoming, response) => {
      if (this.hangOn?.test(incoming.url ?? "")) return;
      this.#forward(incoming, response).catch(() => response.destroy());
    });
  }

  get openWatches(): number {
    return this.#watches.size;
  }

  async listen(): Promise<void> {
    await once(this.#server.listen(this.#port, loopback), "listening");
  }

  /** Buffers the events of every current and future watch. Returns a function that releases them. */
  holdWatches(): () => void {
    let release = () => {};
    this.#released = new Promise((resolve) => {
      release = resolve;
    });
    return release;
  }

  /** Buffers the response to the next list that matches `url`. Resolves then to a function that releases it. */
  holdNextRead(url: RegExp): Promise<() => void> {
    return new Promise((caught) => {
      this.#readBreakpoint = { url, caught };
    });
  }

  /** Keeps the current watches open, and drops all their events and their end of stream. */
  silenceWatches(): void {
    for (const watch of this.#watches) this.#silenced.add(watch);
  }

  /** Ends the open watches as the API server ends one whose version is too old: with a 410 inside the stream. */
  expireWatches(): void {
    const event = `${JSON.stringify({ type: "ERROR", object: buildStatus(410) })}\n`;
    for (const watch of this.#watches) watch.end(event);
    this.#watches.clear();
  }

  /** Destroys the connections of the open watches. */
  dropWatches(): void {
    for (const watch of this.#watches) watch.destroy();
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
    this.#agent.destroy();
  }

  async #forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = "GET", url = "/", headers } = incoming;
    const watch = /[?&]watch=(true|1)\b/.test(url);
    this.requests.push({ time: Date.now(), method, url, watch });
    if (this.failWith) {
      response.writeHead(this.failWith, { "content-type": "application/json", "retry-after": "1" });
      response.end(JSON.stringify(buildStatus(this.failWith)));
      return;
    }
    const standInResponse = this.getStandInResponse?.(new URL(url, this.url));
    if (standInResponse !== undefined) {
      response.writeHead(200, { "content-type": "application/json" }).end(standInResponse);
      return;
    }
    const outgoing = request(this.#target, { method, path: url, headers, agent: this.#agent });
    outgoing.on("error", () => this.#silenced.has(response) || response.destroy());
    response.on("close", () => (watch || !response.writableEnded) && outgoing.destroy());
    const [upstreamResponse] = (await once(incoming.pipe(outgoing), "response")) as [IncomingMessage];
    response.writeHead(upstreamResponse.statusCode ?? 502, upstreamResponse.headers);
    if (watch && upstreamResponse.statusCode === 200) return this.#relay(upstreamResponse, response);
    const body = await buffer(upstreamResponse);
    const readBreakpoint = this.#readBreakpoint;
    if (readBreakpoint?.url.test(url)) {
      this.#readBreakpoint = undefined;
      await new Promise<void>((release) => readBreakpoint.caught(release));
    }
    if (this.readDelay > 0) await sleep(this.readDelay);
    response.end(body);
  }

  #relay(events: IncomingMessage, response: ServerResponse): void {
    response.flushHeaders();
    this.#watches.add(response);
    response.on("close", () => this.#watches.delete(response));
    let queue = Promise.resolve();
    const deliver = (action: () => void) => {
      const dueTime = performance.now() + this.watchDelay;
      queue = queue.then(async () => {
        const delayMs = dueTime - performance.now();
        if (delayMs > 0) await sleep(delayMs);
        await this.#released;
        if (this.#watches.has(response) && !this.#silenced.has(response)) action();
      });
    };
    createInterface({ input: events })
      .on("line", (line) => deliver(() => response.write(`${line}\n`)))
      .on("error", () => {});
    events.on("close", () => deliver(() => (events.complete ? response.end() : response.destroy())));
  }
}

function buildStatus(code: number) {
  const reason = { 410: "Expired", 429: "TooManyRequests" }[code] ?? "InternalError";
  return { apiVersion: "v1", kind: "Status", status: "Failure", code, reason, message: `${reason} (injected)` };
}
