import { PolicyStore, toEntry } from "@classgate/policy";
import { expect, test } from "vitest";
import { createClassHandler } from "./classes.ts";

test("an uncached read that returns a rule for another kind of class is followed by a read of that kind", async () => {
  const policy = new PolicyStore({ tenantLabel: "team" });
  const putObject = (resource, name, { labels, ...body }) =>
    policy.set(resource, name, toEntry(resource, { metadata: { name, labels }, ...body }, "team"));
  putObject("namespaces", "shop", { labels: { team: "oil" } });
  putObject("tenants", "oil", { spec: { priorityClasses: {} } });
  const reads = [];
  const refresh = async ({ lists }) => {
    reads.push(lists);
    const spec = { priorityClasses: { allowed: ["gold"] }, runtimeClasses: { matchLabels: { tier: "paid" } } };
    putObject("tenants", "oil", { spec });
    if (lists.includes("runtimeclasses")) putObject("runtimeclasses", "kata", { labels: { tier: "paid" } });
  };
  const handle = createClassHandler("validate", { config: {}, source: { policy }, refresh, record() {} });
  const createRequest = (runtimeClassName) => ({
    operation: "CREATE",
    resource: { group: "", resource: "pods" },
    namespace: "shop",
    object: { spec: { priorityClassName: "gold", runtimeClassName } },
  });

  expect((await handle(createRequest("kata"), { observe: false })).status).toBeUndefined();
  expect(await handle(createRequest("other"), { observe: false })).toMatchObject({
    status: { code: 403, reason: "Forbidden" },
    rateLimitKey: "tenants/oil",
  });
  expect(reads).toEqual([["priorityclasses"], ["runtimeclasses"], ["runtimeclasses"]]);
});
