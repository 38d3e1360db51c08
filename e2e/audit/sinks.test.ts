import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { addTenant, connectBusAs, parseStdoutEvents, waitUntilDrained } from "../harness/audit.ts";
import { buildPodReview, expectSuccess, type Json, ReviewClient, waitUntil } from "../harness/mod.ts";
import { describeEachRuntime } from "../harness/suites.ts";
import { useAuditSandbox } from "./sandbox.ts";

describeEachRuntime("sinks", (runtime) => {
  const context = useAuditSandbox(runtime);

  const matchUser = (user: string) => (event: Json) => event.data.user === user;
  const getRequestsByUser = (user: string) => context.receiver.posts.filter(({ event }) => matchUser(user)(event));
  const sendReviews = async (name: string, ...users: string[]) => {
    const client = new ReviewClient(context.sandbox);
    for (const username of users) await client.defaultPod(name, { userInfo: { username } });
    client.close();
  };

  test("a failing http sink blocks no other, and gets its events after Retry-After", async () => {
    const { sandbox, receiver } = context;
    const name = await addTenant(sandbox, "dead");
    receiver.answer = () => ({ status: 429, headers: { "retry-after": "2" } });
    await sendReviews(name, "late");
    await waitUntil(
      () =>
        parseStdoutEvents(sandbox.listReplicas("audit")).some(matchUser("late")) &&
        getRequestsByUser("late").length > 0,
    );
    const getPendingCount = async () =>
      (await sandbox.getReplica("audit").scrapeMetrics()).getValue("classgate_audit_sink_pending", { sink: "http" });
    await waitUntil(async () => (await getPendingCount()) > 0);
    receiver.answer = () => ({ status: 200 });

    const accepted = await waitUntil(() => getRequestsByUser("late").find(({ status }) => status === 200) ?? false);
    const [first] = getRequestsByUser("late");
    expect(accepted.at - first.at).toBeGreaterThan(1900);
    expect(accepted.event).toEqual(first.event);
    expect(accepted.headers).toMatchObject({
      authorization: "Bearer first-token",
      "content-type": "application/cloudevents+json; charset=utf-8",
    });
  });

  test("a sink with a filter gets only those topics, and has no backlog", { tags: ["long"] }, async () => {
    const { sandbox, receiver } = context;
    // Only the audit service's identity may read the state of a sink's consumer.
    const bus = await connectBusAs(sandbox, "audit");
    onTestFinished(() => bus.nats.close());
    await sandbox.setValues({ audit: { filters: { http: ["policy.change"] } } });
    onTestFinished(() => sandbox.setValues({ audit: { filters: { http: [] } } }));
    const name = await addTenant(sandbox, "filtered");
    await sendReviews(name, "unsent");
    await waitUntil(() => parseStdoutEvents(sandbox.listReplicas("audit")).some(matchUser("unsent")));
    await waitUntilDrained(sandbox, bus, "http");
    expect(receiver.posts.some(({ event }) => event.data.name === name)).toBe(true);
    expect(getRequestsByUser("unsent")).toEqual([]);
  });

  test("poison messages block no others and are not dropped, and a new token is used", async () => {
    const { sandbox, receiver } = context;
    const name = await addTenant(sandbox, "poison");
    const statuses = new Map([
      ["rejected", 400],
      ["crashing", 500],
      ["redirected", 302],
    ]);
    receiver.answer = ({ data }) => ({ status: statuses.get(data.user) ?? 200, headers: { location: receiver.url } });
    for (const replica of sandbox.listReplicas("audit"))
      writeFileSync(replica.env.CLASSGATE_SINK_TOKEN_FILE, "next\r\n");
    onTestFinished(async () => {
      await sandbox.syncVolumes();
      // The sink caches its token for a second.
      await sleep(1000);
    });
    await sendReviews(name, ...Array(40).fill("rejected"), "crashing", "redirected", "healthy");
    await waitUntil(() => getRequestsByUser("healthy").length > 0 && getRequestsByUser("crashing").length > 1);
    await waitUntil(() => expect(receiver.posts.at(-1)?.headers.authorization).toBe("Bearer next"));
    statuses.clear();
    const accepted = (user: string) =>
      new Set(getRequestsByUser(user).flatMap(({ status, event }) => (status === 200 ? event.id : [])));
    await waitUntil(
      () => accepted("rejected").size === 40 && accepted("crashing").size + accepted("redirected").size === 2,
    );
  });

  test("a crash-looping workload produces one series of Kubernetes Events, and a burst a bounded number", {
    tags: ["long"],
  }, async () => {
    const { sandbox } = context;
    const name = await addTenant(sandbox, "loop");
    const client = new ReviewClient(sandbox);
    const owner = {
      apiVersion: "apps/v1",
      kind: "ReplicaSet",
      name: "web-1",
      uid: "11111111-2222-3333-4444-555555555555",
    };
    const expectDenial = async (metadata: object) => {
      const review = buildPodReview(name, { priorityClassName: "platinum" });
      Object.assign(review.request.object.metadata, metadata);
      expect((await client.review("/validate", review)).code).toBe(403);
    };
    const findSeries = async (total: number) => {
      const { items } = await expectSuccess(sandbox.api.list("v1", "Event", name));
      return items.reduce((sum: number, { count }: Json) => sum + count, 0) >= total && items;
    };
    for (const total of [10, 20]) {
      await Promise.all(
        Array.from({ length: 10 }, () => expectDenial({ ownerReferences: [{ ...owner, controller: true }] })),
      );
      expect(await waitUntil(() => findSeries(total), { interval: 200 })).toMatchObject([
        {
          type: "Warning",
          reason: "ClassRefused",
          count: total,
          involvedObject: { ...owner, namespace: name },
          message: expect.stringContaining('PriorityClass "platinum" is not allowed for tenant "loop"'),
        },
      ]);
    }
    await Promise.all(Array.from({ length: 80 }, () => expectDenial({})));
    client.close();
    const all = await waitUntil(() => findSeries(100), { interval: 200 });
    expect(all.length).toBeLessThanOrEqual(2 * 25 + 1);
    expect(all.filter(({ involvedObject }: Json) => involvedObject.kind === "Namespace")).toHaveLength(1);
  });
});
