import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import jsonPatch from "fast-json-patch";
import { describe, expect, test } from "vitest";
import { getClusterQueuePatch, validateClusterQueue } from "./mod.ts";

const cases = JSON.parse(readFileSync(new URL("../../../e2e/cases/clusterqueues.json", import.meta.url), "utf8"));
const assertProperty = (...args) => fc.assert(fc.property(...args), { seed: 20_270_102, numRuns: 1000 });
const applyDefaults = (object) => jsonPatch.applyPatch(object, getClusterQueuePatch(object), true, false).newDocument;

test.for(cases)("$name", ({ operation, object, oldObject, defaulted: expected, errors }) => {
  const stored = operation === "CREATE" ? applyDefaults(object) : object;
  if (expected)
    expect({ finalizers: stored.metadata.finalizers, preemption: stored.spec.preemption }).toEqual(expected);
  expect(validateClusterQueue(stored, oldObject).map(({ type, field }) => ({ type, field }))).toEqual(errors);
});

test("appends the finalizer to existing finalizers", () => {
  const { metadata } = applyDefaults({ metadata: { finalizers: ["example.com/first"] } });
  expect(metadata.finalizers).toEqual(["example.com/first", "kueue.x-k8s.io/resource-in-use"]);
});

describe("a quantity", () => {
  const validateQuota = (nominalQuota) => {
    const flavors = [{ name: "a", resources: [{ name: "cpu", nominalQuota }] }];
    return validateClusterQueue({ spec: { resourceGroups: [{ coveredResources: ["cpu"], flavors }] } });
  };
  const createExpectedErrors = (text) => [
    { field: "spec.resourceGroups[0].flavors[0].resources[0].nominalQuota", message: expect.stringContaining(text) },
  ];

  test.for(["-1n", "-0.1Ki", "-1e-400", "-.000000000001n", " -1 ", -1e-9, -1e40])("%j is negative", (value) => {
    expect(validateQuota(value)).toMatchObject(createExpectedErrors("must not be negative"));
  });

  test.for(["", "1 Gi", "1KB", "1K", "1ki", "--1", "1e", "1e1.5", "1.2.3", "0x10", "NaN", true, {}])(
    "%j cannot be parsed",
    (value) => {
      expect(validateQuota(value)).toMatchObject(createExpectedErrors("must be a quantity"));
    },
  );

  test("has the sign of its digits at any scale", async () => {
    const suffixes = fc.oneof(
      fc.constantFrom("", "n", "m", "k", "E", "Ki", "Ei"),
      fc.integer().map((power) => `e${power}`),
    );
    await assertProperty(fc.oneof(fc.bigInt(), fc.constant(0n)), suffixes, (number, suffix) => {
      expect(validateQuota(`${number}${suffix}`)).toHaveLength(number < 0n ? 1 : 0);
    });
  });
});

test("reports a field of the wrong type at its path", () => {
  const errors = validateClusterQueue({ spec: { cohort: 1, resourceGroups: [{ flavors: {} }] } });
  expect(errors.map(({ field }) => field)).toEqual(["spec.cohort", "spec.resourceGroups[0].flavors"]);
});

test("an oversized spec gets one error", () => {
  const errors = validateClusterQueue({ spec: { resourceGroups: Array(500_000).fill(1) } });
  expect(errors).toMatchObject([{ type: "FieldValueTooMany", field: "spec" }]);
});

test("arbitrary JSON never throws, and defaulting it is idempotent", async () => {
  const keys =
    "metadata finalizers spec preemption resourceGroups coveredResources flavors resources name nominalQuota namespaceSelector matchExpressions values";
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 6 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom(...keys.split(" ")), tie("value"), { maxKeys: 4, noNullPrototype: true }),
    ),
  }));
  await assertProperty(
    fc.oneof(value, fc.record({ metadata: value, spec: value }, { noNullPrototype: true })),
    value,
    (object, oldObject) => {
      expect(getClusterQueuePatch(applyDefaults(object))).toEqual([]);
      for (const { message } of validateClusterQueue(object, oldObject)) expect(message).not.toMatch(/\p{Cc}/u);
    },
  );
});
