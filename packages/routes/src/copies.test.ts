import { expect, test } from "vitest";
import { planRoutes, renderEntries } from "./plan.ts";
import { chart, createPolicy, putObject, settings } from "./testing.ts";

test.for([
  [{}, "Ignore"],
  [{ denyTemplates: true }, "Fail"],
  [{ denyTemplates: true, enforcement: "warn" }, "Ignore"],
] as const)(
  "the entry for queued jobs under a RuntimeClass block with %j has failurePolicy %s",
  async ([block, expected]) => {
    const policy = createPolicy(0);
    const spec = { namespaceSelector: {}, runtimeClasses: { allowed: ["gvisor"], ...block } };
    putObject(policy, "classpolicies", "all", { spec });
    const entries = await renderEntries(await planRoutes(policy, settings), "validating", chart, "copies");
    const copies = entries.map(({ webhook }) => webhook).filter(({ name }) => name.includes("queued-jobs"));
    expect(copies).toMatchObject([{ failurePolicy: expected }]);
  },
);
