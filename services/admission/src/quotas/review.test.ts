import { setImmediate as nextTurn } from "node:timers/promises";
import { ApiError, type KubeClient } from "@classgate/kube";
import { type ClassQuotaEntry, PolicyStore, quotaLimits } from "@classgate/policy";
import { getLedgerName, getObjectUsage, type Ledger, type ObjectUsage } from "@classgate/quota";
import { createEmptyLedgerSpec, createGoldPod, createGoldQuota } from "@classgate/quota/testing";
import jsonPatch from "fast-json-patch";
import { expect, test } from "vitest";
import { LedgerClient } from "./ledger-client.ts";
import { QuotaReview } from "./review.ts";

/** The ledgers of the group `shop`, which apply a JSON Patch as the API server does. */
class MemoryLedgers {
  readonly policy = new PolicyStore();
  readonly ledgers = new Map<string, Ledger>();
  readonly methods: string[] = [];
  /** Runs after each write is stored. If it throws, the response is lost. */
  afterWrite = (): void => {};

  constructor(...quotas: ClassQuotaEntry[]) {
    this.addNamespace("shop");
    for (const quota of quotas) {
      const name = getLedgerName(quota, "shop");
      this.policy.set("classquotas", quota.name, quota);
      this.ledgers.set(name, { metadata: { name, resourceVersion: "1" }, spec: createEmptyLedgerSpec(quota) });
    }
  }

  addNamespace(name: string): void {
    this.policy.set("namespaces", name, { name, tenant: null, labels: { team: name } });
  }

  countReservations(): number[] {
    return Array.from(this.ledgers.values(), ({ spec }) => Object.keys(spec.reservations).length);
  }

  createClient(): LedgerClient {
    const call = async (method: string, path: string, { body }: { body?: unknown } = {}): Promise<Ledger> => {
      this.methods.push(method);
      await nextTurn();
      const name = path.slice(path.lastIndexOf("/") + 1);
      const stored = this.ledgers.get(name);
      if (!stored) throw new ApiError(404, "not found");
      if (method === "GET") return stored;
      const patch = JSON.parse(JSON.stringify(body));
      if (jsonPatch.validate(patch, stored)) throw new ApiError(422, "the patch does not apply");
      const ledger = jsonPatch.applyPatch(structuredClone(stored), patch).newDocument;
      this.ledgers.set(name, ledger);
      this.afterWrite();
      return ledger;
    };
    return new LedgerClient({ call } as Pick<KubeClient, "call">);
  }

  createReview(client: LedgerClient, uid: string, namespace = "shop"): QuotaReview {
    const object = createGoldPod("1", { name: uid, uid });
    const usage = getObjectUsage("pods", object) as ObjectUsage;
    return new QuotaReview(this, client, {
      reviewId: uid,
      namespace,
      object,
      usage,
      canDeny: true,
      startedAt: performance.now(),
    });
  }
}

test("concurrent reviews in three replicas share writes, and reserve exactly the limit", async () => {
  const server = new MemoryLedgers(createGoldQuota({ count: 50 }));
  const clients = [1, 2, 3].map(() => server.createClient());
  const outcomes = await Promise.all(
    Array.from({ length: 90 }, (_, index) =>
      server.createReview(clients[index % 3] as LedgerClient, `pod-${index}`).reserve(),
    ),
  );
  expect(outcomes.flat().filter(({ isReserved }) => isReserved)).toHaveLength(50);
  expect(outcomes.flat().filter(({ violations }) => violations.length > 0)).toHaveLength(40);
  expect(server.countReservations()).toEqual([50]);
  expect(server.methods.filter((method) => method === "PATCH").length).toBeLessThan(12);
});

test("a write whose response is lost is repeated without reserving twice", async () => {
  const server = new MemoryLedgers(createGoldQuota({ count: 1 }));
  server.afterWrite = () => {
    server.afterWrite = () => {};
    throw new Error("connection reset");
  };
  expect(await server.createReview(server.createClient(), "pod").reserve()).toMatchObject([{ isReserved: true }]);
  expect(server.countReservations()).toEqual([1]);
});

test("a write of the controller causes no conflict", async () => {
  const server = new MemoryLedgers(createGoldQuota({ count: 2 }));
  const client = server.createClient();
  server.afterWrite = () => {
    for (const [name, { spec }] of server.ledgers)
      server.ledgers.set(name, { metadata: { name, resourceVersion: "9" }, spec: { ...spec, fencingToken: "next" } });
  };
  for (const uid of ["one", "two"]) await server.createReview(client, uid).reserve();
  expect(server.methods.filter((method) => method === "PATCH")).toHaveLength(2);
});

test("a reservation after a check needs no second read", async () => {
  const server = new MemoryLedgers(createGoldQuota({ count: 1 }));
  const review = server.createReview(server.createClient(), "pod");
  await review.check();
  await review.reserve();
  expect(server.methods).toEqual(["GET", "PATCH"]);
});

test("a denial never rests on a cached ledger", async () => {
  const quota = createGoldQuota({ count: 1 });
  const server = new MemoryLedgers(quota);
  const client = server.createClient();
  await server.createReview(client, "deleted").reserve();
  const name = getLedgerName(quota, "shop");
  server.ledgers.set(name, { metadata: { name, resourceVersion: "9" }, spec: createEmptyLedgerSpec(quota) });
  expect(await server.createReview(client, "next").reserve()).toMatchObject([{ isReserved: true }]);
});

test("an object that loses the race for a second quota releases its share of the first", async () => {
  const server = new MemoryLedgers(createGoldQuota({ count: 5 }, {}, "a"), createGoldQuota({ count: 1 }, {}, "b"));
  const client = server.createClient();
  await Promise.all(["one", "two"].map((uid) => server.createReview(client, uid).reserve()));
  expect(server.countReservations()).toEqual([1, 1]);
});

test("a group beyond the limit is refused after one read", async () => {
  const server = new MemoryLedgers(createGoldQuota({ count: 1 }));
  for (let index = 0; index < quotaLimits.groups; index++) server.addNamespace(`team-${index}`);
  const outcomes = await server.createReview(server.createClient(), "pod", "team-0").reserve();
  expect([outcomes[0]?.failure, server.methods]).toEqual(["it has more than 5000 groups", ["GET"]]);
});
