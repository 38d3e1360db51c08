/** A load generator that is light enough to saturate a webhook from one core, and that checks every response. */
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { connect, type TLSSocket } from "node:tls";
import { HTTPParser } from "http-parser-js";

export interface LoadTarget {
  url: string;
  /** Without it the server's certificate is not checked. */
  ca?: string | undefined;
}

/** One HTTP request, and the check of its response body. */
export interface PreparedRequest {
  bytes: Buffer;
  check(body: string): void;
}

export type Workload = () => PreparedRequest;

class Connection {
  readonly #socket: TLSSocket;
  #pending: { request: PreparedRequest; done(err?: unknown): void } | undefined;

  constructor({ url, ca }: LoadTarget) {
    const { hostname, port } = new URL(url);
    this.#socket = connect({ host: hostname, port: Number(port || 443), ca, rejectUnauthorized: ca !== undefined });
    this.#socket.setNoDelay(true);
    const parser = new HTTPParser(HTTPParser.RESPONSE);
    let body = "";
    let status = 0;
    parser[HTTPParser.kOnHeadersComplete] = ({ statusCode }) => {
      status = statusCode;
      body = "";
    };
    parser[HTTPParser.kOnBody] = (chunk, start, length) => {
      body += chunk.toString("utf8", start, start + length);
    };
    parser[HTTPParser.kOnMessageComplete] = () => {
      try {
        if (status !== 200) throw new Error(`HTTP ${status}: ${body}`);
        this.#pending?.request.check(body);
      } catch (err) {
        return this.#finish(err);
      }
      this.#finish();
    };
    this.#socket.on("data", (chunk) => parser.execute(chunk));
    this.#socket.on("error", (err) => this.#finish(err));
    this.#socket.on("close", () => this.#finish(new Error("the server closed the connection")));
  }

  static async open(target: LoadTarget) {
    const connection = new Connection(target);
    await once(connection.#socket, "secureConnect");
    return connection;
  }

  send(request: PreparedRequest) {
    return new Promise<void>((resolve, reject) => {
      this.#pending = { request, done: (err) => (err ? reject(err) : resolve()) };
      this.#socket.write(request.bytes);
    });
  }

  close() {
    this.#socket.destroy();
  }

  #finish(err?: unknown) {
    const pending = this.#pending;
    this.#pending = undefined;
    pending?.done(err);
  }
}

async function withConnections<T>(
  target: LoadTarget,
  count: number,
  use: (openConnections: Connection[]) => Promise<T>,
) {
  const openConnections = await Promise.all(Array.from({ length: count }, () => Connection.open(target)));
  try {
    return await use(openConnections);
  } finally {
    for (const connection of openConnections) connection.close();
  }
}

/** Calls `use` with connections that have each sent one request, like those in the API server's pool. */
function withWarmConnections<T>(
  target: LoadTarget,
  workload: Workload,
  count: number,
  use: (openConnections: Connection[]) => Promise<T>,
) {
  return withConnections(target, count, async (openConnections) => {
    await Promise.all(openConnections.map((connection) => connection.send(workload())));
    return use(openConnections);
  });
}

/** Repeats all `steps` concurrently for `seconds`. Returns the number of iterations and their rate. */
export async function countIterations(seconds: number, steps: (() => Promise<void>)[]) {
  const start = performance.now();
  let count = 0;
  await Promise.all(
    steps.map(async (step) => {
      for (; performance.now() - start < seconds * 1000; count++) await step();
    }),
  );
  return { count, perSecond: (count * 1000) / (performance.now() - start) };
}

/** Closed loop: each connection sends its next request after the previous response. */
export function saturate(target: LoadTarget, workload: Workload, seconds: number, connections = 32) {
  return withWarmConnections(target, workload, connections, (openConnections) =>
    countIterations(
      seconds,
      openConnections.map((connection) => () => connection.send(workload())),
    ),
  );
}

/** Closed loop, with a new connection for each request. */
export function saturateWithNewConnections(target: LoadTarget, workload: Workload, seconds: number) {
  const step = () => withConnections(target, 1, ([connection]) => connection.send(workload()));
  return countIterations(seconds, Array(8).fill(step));
}

/** Returns the milliseconds from the end of the handshake to the first response, for `count` sequential connections. */
export async function timeFirstResponses(target: LoadTarget, workload: Workload, count: number) {
  const times: number[] = [];
  while (times.length < count)
    await withConnections(target, 1, async ([connection]) => {
      const start = performance.now();
      await connection.send(workload());
      times.push(performance.now() - start);
    });
  return times;
}

/**
 * Open loop: sends requests on a schedule, independent of the responses. Returns each latency in milliseconds from the
 * tick at which the request was due, so it includes the wait for a free connection.
 */
export function sendAtRate(target: LoadTarget, workload: Workload, seconds: number, perSecond: number) {
  return withWarmConnections(target, workload, 64, async (idle) => {
    const free = [...idle];
    const queued: ((connection: Connection) => void)[] = [];
    const sendRequest = async () => {
      const request = workload();
      const dueAt = performance.now();
      const connection = free.pop() ?? (await new Promise<Connection>((resolve) => queued.push(resolve)));
      await connection.send(request);
      const latencyMs = performance.now() - dueAt;
      const next = queued.shift();
      if (next) next(connection);
      else free.push(connection);
      return latencyMs;
    };
    const start = performance.now();
    const sent: Promise<number>[] = [];
    while (sent.length < seconds * perSecond) {
      while (sent.length < ((performance.now() - start) * perSecond) / 1000) sent.push(sendRequest());
      await sleep(1);
    }
    return Promise.all(sent);
  });
}
