import { eventTypes } from "@classgate/audit-events";
import { expect, test } from "vitest";
import { matchesFilter, mayAffectScope } from "./filter.ts";

const createChangeEvent = (type, resource, name, previous, current, user?) => ({
  type,
  data: { resource, name, previous, current, user },
});
const events = {
  decision: {
    type: eventTypes.decision,
    data: { user: "ann", requested: "iron", applied: "gold", object: { namespace: "prod" } },
  },
  revocation: createChangeEvent(
    eventTypes.change,
    "tenants",
    "prod",
    { rules: { priorityclasses: { allowed: ["gold"] } } },
    { rules: {} },
    "bob",
  ),
  class: createChangeEvent(eventTypes.change, "priorityclasses", "gold", null, {}),
  namespace: createChangeEvent(eventTypes.change, "namespaces", "prod", { tenant: "gold" }, null),
  policy: createChangeEvent(
    eventTypes.changeV2,
    "classpolicies",
    "gold",
    null,
    { rules: { priorityclasses: { denied: ["iron"] } } },
    null,
  ),
  grant: createChangeEvent(
    eventTypes.changeV2,
    "classgrants",
    "g",
    null,
    { namespaces: ["prod"], classes: { priorityclasses: ["gold"] } },
    "ann",
  ),
  gap: { type: eventTypes.gap, data: {} },
};

test.each([
  [{}, Object.keys(events)],
  [{ class: "gold" }, ["decision", "revocation", "class", "grant"]],
  [{ class: "iron" }, ["decision", "policy"]],
  [{ namespace: "prod" }, ["decision", "namespace", "grant"]],
  [{ user: "ann" }, ["decision", "grant"]],
  [{ user: "bob", class: "gold" }, ["revocation"]],
  [{ user: "(unknown)" }, []],
])("%j shows %j", (filter, expected) => {
  expect(Object.keys(events).filter((name) => matchesFilter(events[name], filter))).toEqual(expected);
});

test.each([
  [{ reason: "evicted", tenant: "hog" }, "oil", undefined, true],
  [{ reason: "evicted", tenant: "hog", subjects: [] }, "oil", undefined, false],
  [{ reason: "disconnected", publisher: {} }, "oil", "prod", true],
  [{ reason: "overflow", tenant: "oil" }, "oil", undefined, true],
  [{ reason: "overflow", tenant: "oil" }, undefined, "prod", true],
  [{ reason: "overflow", tenant: null, namespace: "dev" }, undefined, "prod", false],
])("the gap %j may affect tenant %s and namespace %s: %s", (gap, tenant, namespace, expected) => {
  expect(mayAffectScope(gap, tenant, namespace)).toBe(expected);
});
