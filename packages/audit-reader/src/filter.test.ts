import { decodeOwnerToken, eventTypes, getEventSubject, splitSubject } from "@classgate/audit-events";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { getFilterSubject } from "./filter.ts";

test("any owner encodes as one token that round-trips, and a namespace never matches a tenant's filter", async () => {
  const property = fc.property(fc.string({ unit: "grapheme", minLength: 1 }), (name) => {
    for (const holder of [{ tenant: name }, { tenant: null, namespace: name }, { tenant: null }]) {
      const subject = getEventSubject({ holder, type: eventTypes.decision, data: { outcome: "refused" } });
      expect(subject).toMatch(/^classgate\.audit\.decision\.[\w=-]+\.refused$/);
      expect(decodeOwnerToken(splitSubject(subject).holder)).toEqual(holder);
      expect(getFilterSubject({ tenant: name, outcome: "refused" }) === subject).toBe(holder.tenant !== null);
    }
  });
  await fc.assert(property, { seed: 1, examples: [["="], ["==a"]] });
});

test.each([
  [{}, "*.*.*"],
  [{ tenant: "*" }, "*.=2A.*"],
  [{ tenant: "" }, "*.=.*"],
  [{ outcome: "defaulted" }, "decision.*.defaulted"],
  [{ category: "gap", tenant: "a.b" }, "gap.a=2Eb.*"],
])("the filter %j reads %s", (filter, subject) => {
  expect(getFilterSubject(filter)).toBe(`classgate.audit.${subject}`);
});

test("a filter that nothing could match is rejected", () => {
  expect(() => getFilterSubject({ category: "gap", outcome: "refused" })).toThrow(/only decisions/);
});
