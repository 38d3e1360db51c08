import { PassThrough, Readable } from "node:stream";
import { afterEach, expect, test, vi } from "vitest";
import { ApiError, type CallOptions, type KubeClient } from "./client.ts";
import type { KubeObject } from "./models.ts";
import { Reflector } from "./reflector.ts";

type TestObject = KubeObject & { value: string; padding?: string };

/** An API server for one collection. Its watches deliver only what a test sends. */
class FakeApiServer {
  version = 1;
  failure: Error | undefined;
  /** A page of several objects that starts here times out. */
  slowFrom = -1;
  /** Awaited between reading a list's response and sending it. */
  delay: Promise<void> | undefined;
  readonly objects = new Map<string, TestObject>();
  readonly lists: { limit: number; name: string | undefined }[] = [];
  readonly watches: { stream: PassThrough; from: string | undefined; seconds: number }[] = [];

  put(name: string, value: string, padding = ""): TestObject {
    const object = { metadata: { name, resourceVersion: String(++this.version) }, value, padding };
    this.objects.set(name, object);
    return object;
  }

  send(type: string, object: object): void {
    this.watches.at(-1)?.stream.write(`${JSON.stringify({ type, object })}\n`);
  }

  async open(_method: string, _path: string, { query = {}, signal }: CallOptions): Promise<Readable> {
    if (this.failure) throw this.failure;
    if (query.watch) {
      const stream = new PassThrough();
      signal?.addEventListener("abort", () => stream.destroy(new Error("aborted")));
      this.watches.push({ stream, from: query.resourceVersion, seconds: Number(query.timeoutSeconds) });
      return stream;
    }
    const name = query.fieldSelector?.split("=")[1];
    const [from, limit] = [Number(query.continue ?? 0), Number(query.limit)];
    this.lists.push({ limit, name });
    if (from === this.slowFrom && limit > 1) throw Object.assign(new Error("silent"), { code: "ETIMEDOUT" });
    const all = [...this.objects.values()].filter(({ metadata }) => name === undefined || metadata.name === name);
    const next = from + limit < all.length ? String(from + limit) : undefined;
    const metadata = { resourceVersion: String(this.version), continue: next };
    const body = Buffer.from(JSON.stringify({ metadata, items: all.slice(from, from + limit) }));
    await this.delay;
    return Readable.from([body]);
  }
}

const running: AbortController[] = [];
afterEach(() => {
  for (const controller of running.splice(0)) controller.abort();
  vi.restoreAllMocks();
});

const waitUntil = (check: () => unknown): Promise<unknown> => vi.waitUntil(check, { interval: 2, timeout: 10_000 });

function startReflector(server: FakeApiServer) {
  const changes: string[] = [];
  const reflector = new Reflector<TestObject, string>({
    client: server as unknown as KubeClient,
    collection: { group: "", versions: ["v1"], resource: "things" },
    project: ({ value }) => value,
    onChange: (key, value) => void changes.push(`${key}=${value}`),
  });
  const controller = new AbortController();
  running.push(controller);
  void reflector.run(controller.signal);
  return { reflector, changes };
}

async function startWatching(values: Record<string, string> = { a: "1" }) {
  const server = new FakeApiServer();
  for (const [name, value] of Object.entries(values)) server.put(name, value);
  const reflected = startReflector(server);
  await waitUntil(() => server.watches.length === 1);
  return { server, ...reflected };
}

/** Advances the monotonic clock by `ms`. */
function advanceClock(ms: number): void {
  const now = performance.now() + ms;
  vi.spyOn(performance, "now").mockReturnValue(now);
}

test("it watches from its list's version, and reports only changes of the projection", async () => {
  const { server, changes } = await startWatching();
  expect(server.watches[0]?.from).toBe("2");
  server.send("MODIFIED", server.put("a", "1", "an edit that does not matter"));
  server.send("ADDED", server.put("b", "1"));
  server.send("DELETED", server.put("a", "1"));
  await waitUntil(() => changes.length === 3);
  expect(changes).toEqual(["a=1", "b=1", "a=undefined"]);
});

test("a watch that reaches its timeout is renewed from its last bookmark, with no list", async () => {
  const { server } = await startWatching();
  server.send("BOOKMARK", { metadata: { resourceVersion: "77" } });
  advanceClock(60_000);
  server.watches[0]?.stream.end();
  await waitUntil(() => server.watches.length === 2);
  expect([server.watches[1]?.from, server.lists.length]).toEqual(["77", 1]);
});

test.each([
  ["ends early", (server: FakeApiServer) => server.watches[0]?.stream.end()],
  ["is reset", (server: FakeApiServer) => server.watches[0]?.stream.destroy(new Error("reset"))],
  ["expires", (server: FakeApiServer) => server.send("ERROR", { code: 410, message: "too old" })],
  ["carries something other than JSON", (server: FakeApiServer) => server.watches[0]?.stream.write("<html>\n")],
])("after a watch that %s, a list finds what was missed", async (_, injectFault) => {
  const { server, changes } = await startWatching();
  server.objects.delete("a");
  server.put("b", "1");
  injectFault(server);
  await waitUntil(() => server.watches.length === 2);
  expect(changes).toEqual(["a=1", "b=1", "a=undefined"]);
});

test("a late watch does not undo a read, nor a late read a watch", async () => {
  const { server, reflector, changes } = await startWatching();
  const late = server.put("a", "2");
  server.put("a", "3");
  await reflector.refresh("a");
  server.send("MODIFIED", late);

  let release = (): void => {};
  server.delay = new Promise((resolve) => (release = resolve));
  const slow = reflector.refresh();
  server.send("DELETED", server.put("a", "3"));
  await waitUntil(() => changes.length === 3);
  release();
  await slow;
  expect(changes).toEqual(["a=1", "a=3", "a=undefined"]);
});

test("a read from a restored etcd replaces everything, though its version is lower", async () => {
  const { server, reflector } = await startWatching({ a: "1", b: "1", c: "1" });
  server.objects.clear();
  server.version = 1;
  server.put("a", "restored");
  await reflector.refresh("a");
  await waitUntil(() => server.watches.length === 2);
  expect([...reflector.items]).toEqual([["a", "restored"]]);
});

test("an API that the cluster does not serve is empty, and is watched as soon as a read finds it", async () => {
  const server = new FakeApiServer();
  server.failure = new ApiError(404, "404 not found");
  const { reflector, changes } = startReflector(server);
  await reflector.synced;
  expect([reflector.version, reflector.ageMs, changes]).toEqual([undefined, 0, []]);
  server.failure = undefined;
  server.put("a", "1");
  await reflector.refresh();
  await waitUntil(() => server.watches.length === 1);
  expect([reflector.version, changes]).toEqual(["v1", ["a=1"]]);
});

test("while lists fail it keeps its items, reports the reason, and its age increases", async () => {
  const { server, reflector } = await startWatching();
  server.failure = new ApiError(403, "403 forbidden");
  server.watches[0]?.stream.end();
  await waitUntil(() => reflector.unlisted?.reason);
  advanceClock(20_000);
  expect([reflector.unlisted, [...reflector.items]]).toEqual([{ reason: "403 forbidden" }, [["a", "1"]]]);
  expect(reflector.ageMs).toBeGreaterThanOrEqual(19_999);
  server.failure = undefined;
  await waitUntil(() => reflector.ageMs === 0);
  expect(reflector.unlisted).toBeUndefined();
});

test("a list in progress reports the time of its last page, and clears an earlier failure", async () => {
  const server = new FakeApiServer();
  for (let index = 0; index < 20; index++) server.put(`thing-${index}`, "1");
  server.failure = new ApiError(500, "500 starting");
  const { reflector } = startReflector(server);
  await waitUntil(() => reflector.unlisted?.reason);
  const [first, second] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  Object.assign(server, { failure: undefined, delay: first.promise });
  await waitUntil(() => server.lists.length === 1);
  const before = performance.now();
  server.delay = second.promise;
  first.resolve();
  await waitUntil(() => server.lists.length === 2);
  expect(reflector.unlisted).toEqual({ pageAt: expect.toSatisfy((at) => at >= before) });
  second.resolve();
  await reflector.synced;
  expect([reflector.unlisted, reflector.items.size]).toEqual([undefined, 20]);
});

test("during freshness verification, an idle watch increases the age", async () => {
  const { server, reflector } = await startWatching();
  reflector.verifyFreshnessFor(60_000);
  await waitUntil(() => server.watches.length === 2);
  expect([server.watches[1]?.seconds, server.lists.length]).toEqual([2, 1]);

  advanceClock(2000);
  server.watches[1]?.stream.end();
  await waitUntil(() => server.watches.length === 3);
  const proven = reflector.ageMs;
  expect(proven).toBeLessThan(2000);
  advanceClock(9000);
  expect(reflector.ageMs).toBeCloseTo(proven + 9000);
});

test("a page of large objects is aborted and retried with a smaller limit", async () => {
  const server = new FakeApiServer();
  for (const name of "abcdef") server.put(name, "1", "x".repeat(1_400_000));
  const { reflector } = startReflector(server);
  await reflector.synced;
  expect(reflector.items.size).toBe(6);
  expect(server.lists.map(({ limit }) => limit)).toEqual([16, 1, 2, 2, 2]);
});

test("lists use the full page size once the objects are known to be small, and until a watch shows a large one", async () => {
  const { server, reflector, changes } = await startWatching();
  await reflector.refresh();
  server.send("ADDED", server.put("b", "1", "x".repeat(100_000)));
  await waitUntil(() => changes.length === 2);
  await reflector.refresh();
  expect(server.lists.map(({ limit }) => limit)).toEqual([16, 500, 1, 4]);
});

test.each([
  [0, [16, 1, 4, 16]],
  [16, [16, 64, 1, 4]],
])("when a page from object %i on times out, the list continues with a limit of 1", async (from, limits) => {
  const server = new FakeApiServer();
  for (let index = 0; index < 20; index++) server.put(`thing-${index}`, "1");
  server.slowFrom = from;
  const { reflector } = startReflector(server);
  await reflector.synced;
  expect([reflector.items.size, server.lists.map(({ limit }) => limit)]).toEqual([20, limits]);
});
