import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { validate } from "../decide/validate.ts";
import { toEntry } from "../resources/table.ts";
import { createClassRequest, createTestCluster, putPolicy } from "../testing/cluster.ts";

const NAMES = ["gold", "silver", "polite", "platinum"];
const ALLOWED_ANNOTATION = "priorityclass.capsule.clastix.io/allowed";
const REGEX_ANNOTATION = "priorityclass.capsule.clastix.io/allowed-regex";

const getAllowedNames = (policy) =>
  NAMES.filter(
    (priorityClassName) => !validate(policy, createClassRequest("Pod", { spec: { priorityClassName } }), false).denial,
  );

function createClusterWithPolicy(priorityClasses) {
  const policy = createTestCluster({});
  putPolicy(policy, "baseline", { priorityClasses });
  return policy;
}

describe.for([
  { allowed: [] },
  { allowedRegex: "" },
  { matchLabels: {} },
  { matchExpressions: [] },
  { selector: {} },
  { labelSelector: {} },
])("the empty matcher %j", (matcher) => {
  test.for([
    [{ default: "silver" }, ["silver"]],
    [{ maxValue: 1_000_000 }, []],
    [{ allowPreemption: false }, []],
    [{ denied: ["gold"] }, []],
    [{ deniedRegex: "^g" }, []],
  ])("beside %j allows %j in a Tenant and in a ClassPolicy", ([fields, expected]) => {
    const priorityClasses = { ...matcher, ...fields };
    expect(getAllowedNames(createTestCluster({ priorityClasses }))).toEqual(expected);
    expect(getAllowedNames(createClusterWithPolicy(priorityClasses))).toEqual(expected);
  });

  test("is an empty list in the canonical form, which release 0.1.0 also treats as restricting", () => {
    expect(toEntry("tenants", { spec: { priorityClasses: matcher } }, "team").rules).toEqual({
      priorityclasses: { allowed: [], enforcement: "deny" },
    });
  });

  test("does not conflict with another alias of the block", () => {
    const priorityClasses = { ...matcher, maxValue: 10_000 };
    expect(getAllowedNames(createTestCluster({ priorityClasses }, { [ALLOWED_ANNOTATION]: "gold" }))).toEqual(["gold"]);
    expect(getAllowedNames(createTestCluster({ priorityClasses }, { [REGEX_ANNOTATION]: "^s" }))).toEqual(["silver"]);
    const spec = {
      ingressClasses: { ...matcher, denied: ["a"] },
      ingressOptions: { allowedClasses: { denied: ["a"] } },
    };
    expect(toEntry("tenants", { spec }, "team")).toMatchObject({
      problems: [],
      rules: { ingressclasses: { allowed: [] } },
    });
  });
});

test.for([ALLOWED_ANNOTATION, REGEX_ANNOTATION])(
  "an empty annotation %s restricts, and conflicts with no list",
  (key) => {
    expect(getAllowedNames(createTestCluster({ priorityClasses: { maxValue: 10_000 } }, { [key]: "" }))).toEqual([]);
    expect(getAllowedNames(createTestCluster({ priorityClasses: { allowed: ["gold"] } }, { [key]: "" }))).toEqual([
      "gold",
    ]);
  },
);

test("removing a name from an allow list never allows more", () => {
  const name = fc.constantFrom(...NAMES);
  const otherFields = fc.record(
    {
      denied: fc.subarray(NAMES, { maxLength: 1 }),
      deniedRegex: fc.constantFrom("", "^plat"),
      maxValue: fc.constantFrom(1000, 10_000),
      allowPreemption: fc.boolean(),
      default: name,
    },
    { requiredKeys: [] },
  );
  const toMatcher = fc.constantFrom(
    (names) => ({ allowed: names }),
    (names) => ({ allowedRegex: names.join("|") }),
  );
  const createCluster = fc.constantFrom(
    createClusterWithPolicy,
    (priorityClasses) => createTestCluster({ priorityClasses }),
    (priorityClasses) => createTestCluster({}, { "classgate.dev/classes": JSON.stringify({ priorityClasses }) }),
  );
  const names = fc.shuffledSubarray(NAMES, { minLength: 1, maxLength: 3 });
  let narrowedCount = 0;
  const property = fc.property(
    names,
    toMatcher,
    otherFields,
    createCluster,
    fc.boolean(),
    (list, build, fields, create, hasFallback) => {
      const [before, after] = [list, list.slice(1)].map((allowed) => {
        const policy = create({ ...build(allowed), ...fields });
        if (hasFallback) putPolicy(policy, "rest", { fallback: true, priorityClasses: { maxValue: 5000 } });
        return getAllowedNames(policy);
      });
      expect(before).toEqual(expect.arrayContaining(after));
      narrowedCount += Number(after.length < before.length);
    },
  );
  fc.assert(property, { seed: 20_270_109, numRuns: 300 });
  expect(narrowedCount).toBeGreaterThan(30);
});
