import { expect, test } from "vitest";
import { EventCorrelator } from "./series.ts";

const createDenial = (object: object, rest: object = {}) => ({
  outcome: "refused",
  enforced: true,
  message: "No.",
  object: {
    apiVersion: "v1",
    kind: "Pod",
    namespace: "oil",
    name: null,
    generateName: null,
    controller: null,
    ...object,
  },
  ...rest,
});

test("objects with one generateName are one series in every replica, and another message is another", () => {
  const getSeriesName = (name, rest) =>
    new EventCorrelator().getSeries(createDenial({ generateName: "web-", name }, rest)).name;
  expect(getSeriesName("web-a")).toBe(getSeriesName("web-b"));
  expect(getSeriesName("web-a")).not.toBe(getSeriesName("web-a", { message: "Never." }));
});

test("series beyond the limit are combined for five minutes, in its own namespace only", () => {
  const namer = new EventCorrelator();
  const getInvolvedKind = (object, now) => namer.getSeries(createDenial(object), now).involvedObject.kind;
  const kinds = Array.from({ length: 26 }, (_, n) => getInvolvedKind({ name: `p${n}` }, 0));
  expect(kinds).toEqual([...Array(25).fill("Pod"), "Namespace"]);
  expect(getInvolvedKind({ name: "p0" }, 1)).toBe("Pod");
  expect(getInvolvedKind({ name: "new", namespace: "gas" }, 1)).toBe("Pod");
  expect(getInvolvedKind({ name: "new" }, 300_000)).toBe("Pod");
});

test.each([{ enforced: false }, { outcome: "allowed" }])("a decision with %j produces no Event", (rest) => {
  expect(new EventCorrelator().getSeries(createDenial({ name: "p" }, rest))).toBeUndefined();
});
