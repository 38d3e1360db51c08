import { expect, test } from "vitest";
import { describeDifferences } from "./differences.ts";

const rules = (priorityclasses) => ({ priorityclasses, storageclasses: { allowed: ["fast"] } });

test.each([
  [
    { generation: 1, rules: rules({ allowed: ["gold", "iron"], enforcement: "warn" }) },
    { generation: 2, rules: rules({ allowed: ["iron", "silver"], enforcement: "deny" }) },
    'priorityclasses.allowed +"silver" -"gold", priorityclasses.enforcement "warn" -> "deny"',
  ],
  [{ rules: {} }, { rules: { runtimeclasses: { default: "kata" } } }, 'runtimeclasses.default none -> "kata"'],
  [
    { tenant: null, labels: { tier: "a", team: "oil" } },
    { tenant: null, labels: { team: "oil", constructor: "x" } },
    'labels.tier "a" -> none, labels.constructor none -> "x"',
  ],
  [{}, { tenantSelector: {} }, "tenantSelector none -> {}"],
  [{ uid: "a", weight: 0 }, { uid: "b", weight: 5 }, "re-created, weight 0 -> 5"],
  [{ reason: "a" }, { reason: "b".repeat(99) }, `reason "a" -> "${"b".repeat(59)}...`],
  [{ generation: 1 }, { generation: 2 }, ""],
])("describes the fields that differ: %#", (previous, current, expected) => {
  expect(describeDifferences(previous, current)).toBe(expected);
});
