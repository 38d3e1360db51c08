import { expect, test } from "vitest";
import { mutate } from "../decide/mutate.ts";
import { validate } from "../decide/validate.ts";
import { toEntry } from "../resources/table.ts";
import { createClassRequest, createTestCluster, putObject, putPolicy } from "../testing/cluster.ts";

const development = { environment: "dev" };
const validTerm = { key: "tier", operator: "DoesNotExist" };
const invalidSelector = { matchLabels: development, matchExpressions: [{ key: "tier", operator: "Near" }] };
const getDenial = (policy, spec, namespace = "oil-dev") =>
  validate(policy, { ...createClassRequest("Pod", { spec }), namespace }, false).denial;
const getEdits = (policy) => mutate(policy, createClassRequest("Pod", { spec: {} }), false).edits;

test.for([
  [undefined, {}],
  [null, {}],
  ["tier=a", {}],
  [{ tier: "a", matchLabels: development }, { matchLabels: development }],
  [{ matchLabels: { ...development, "a b": "c", d: "e f", g: 1, h: null } }, { matchLabels: development }],
  [{ matchLabels: ["a"], matchExpressions: [validTerm] }, { matchExpressions: [validTerm] }],
  [invalidSelector, { matchLabels: development }],
  [
    {
      matchExpressions: [
        null,
        { key: "a", operator: "In" },
        { key: "a", operator: "In", values: ["b", 1] },
        { key: "a", operator: "Exists", value: "b" },
        { operator: "Exists" },
        validTerm,
      ],
    },
    { matchExpressions: [validTerm] },
  ],
])("the stored selector %j keeps its valid terms", ([selector, expected]) => {
  const parse = (spec) => toEntry("classpolicies", { spec }, "team");
  const entries = [parse({ namespaceSelector: selector })];
  if (selector !== undefined) entries.push(parse({ namespaceSelector: {}, tenantSelector: selector }));
  for (const { namespaceSelector, tenantSelector = namespaceSelector, hasInvalidSelector, problems } of entries) {
    expect([tenantSelector, hasInvalidSelector]).toEqual([expected, true]);
    expect(problems).not.toEqual([]);
  }
});

test("a policy with an invalid selector restricts wherever its valid terms match, and sets no default", () => {
  const policy = createTestCluster({});
  putObject(policy, "namespaces", { metadata: { name: "other" } });
  putPolicy(policy, "broken", {
    namespaceSelector: invalidSelector,
    priorityClasses: { allowed: ["polite"], default: "silver" },
    runtimeClasses: { defaults: [{ value: "gvisor" }] },
  });
  expect(getDenial(policy, { priorityClassName: "gold" })).toMatch(
    /ClassPolicy "broken".*Use one of: polite, silver\./,
  );
  expect(getDenial(policy, { priorityClassName: "silver", runtimeClassName: "kata" })).toBeUndefined();
  expect(getDenial(policy, { priorityClassName: "gold" }, "other")).toBeUndefined();
  expect(getEdits(policy)).toBeUndefined();
});

test("a policy with an invalid selector cannot remove another rule's default and so admit a pod with no class", () => {
  const policy = createTestCluster({ runtimeClasses: { default: "gvisor" } });
  putPolicy(policy, "broken", { namespaceSelector: invalidSelector, runtimeClasses: { allowed: ["gvisor"] } });
  expect(getEdits(policy)).toMatchObject([{ name: "gvisor" }]);
  putPolicy(policy, "broken", { namespaceSelector: invalidSelector, runtimeClasses: { allowed: ["kata"] } });
  expect(getDenial(policy, {})).toMatch(/ClassPolicy "broken".*selector is invalid.*"gvisor"/);
});

test.for([
  ["values", { allowed: Array(40_001).fill("a") }],
  ["bytes", { allowedRegex: "a".repeat(2_000_000) }],
])("a policy with too many %s allows no class, and only where it selects", ([, priorityClasses]) => {
  const policy = createTestCluster({});
  putObject(policy, "namespaces", { metadata: { name: "other" } });
  putPolicy(policy, "large", { namespaceSelector: { matchLabels: development }, priorityClasses });
  expect(getDenial(policy, { priorityClassName: "gold" })).toContain('ClassPolicy "large"');
  expect(getDenial(policy, { priorityClassName: "gold" }, "other")).toBeUndefined();
});
