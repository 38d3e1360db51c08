import { toEntry } from "@classgate/policy";
import { Registry } from "prom-client";
import { expect, test } from "vitest";
import { registerCacheMetrics } from "./cache-metrics.ts";

test("a namespace is ungoverned if it is exempt or excluded, or has neither a Tenant nor a policy", async () => {
  const createChange = (resource, name, labels, spec?) => ({
    resource,
    name,
    value: toEntry(resource, { metadata: { name, labels }, spec }, "team"),
  });
  const entries = [
    createChange("namespaces", "owned", { team: "oil" }),
    createChange("namespaces", "exempt", { team: "oil", "classgate.dev/exempt": "true" }),
    createChange("namespaces", "excluded", { tier: "free" }),
    createChange("namespaces", "free", { tier: "free" }),
    createChange("namespaces", "plain", {}),
  ];
  const registry = new Registry();
  registerCacheMetrics(registry, { tenantLabel: "team", excludedNamespaces: ["excluded"] }, () => entries);
  const getUngovernedCount = async () =>
    (await registry.getSingleMetric("classgate_ungoverned_namespaces").get()).values[0].value;

  expect(await getUngovernedCount()).toBe(4);
  const spec = { namespaceSelector: { matchLabels: { tier: "free" } }, priorityClasses: { denied: ["gold"] } };
  entries.push(createChange("classpolicies", "free", {}, spec));
  expect(await getUngovernedCount()).toBe(3);
});
