// The indexes and caches must return what a plain evaluation of every policy returns.
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { priority } from "../kinds/priority.ts";
import { toEntry } from "../resources/table.ts";
import { matchesLabelSelector } from "../selector.ts";
import { createTestCluster, putGrant, putObject, putPolicy } from "../testing/cluster.ts";
import { validatePolicyObject } from "../validate-policy-object.ts";
import { createDefaultResolver } from "./default-resolver.ts";
import { getNamespaceScope, resolveNamespace } from "./resolve.ts";

const partialRecord = (fields) => fc.record(fields, { requiredKeys: [] });
const key = fc.constantFrom("a", "b");
const value = fc.constantFrom("", "x", "y");
const labels = fc.dictionary(key, value, { maxKeys: 2 });
const term = fc.oneof(
  fc.record({ key, operator: fc.constantFrom("In", "NotIn"), values: fc.array(value, { minLength: 1, maxLength: 2 }) }),
  fc.record({ key, operator: fc.constantFrom("Exists", "DoesNotExist") }),
);
const selector = partialRecord({ matchLabels: labels, matchExpressions: fc.array(term, { maxLength: 1 }) });
const className = fc.constantFrom("gold", "silver", "polite");
const block = partialRecord({
  defaults: fc.array(fc.record({ value: className, namespaceSelector: selector }), { maxLength: 1 }),
  default: className,
  maxValue: fc.constant(5000),
});
const policySpec = fc.record(
  { namespaceSelector: selector, tenantSelector: selector, priorityClasses: block },
  { requiredKeys: ["namespaceSelector", "priorityClasses"] },
);
const namespaceLabels = fc
  .tuple(labels, fc.constantFrom({}, { team: "oil" }, { team: "oil", "classgate.dev/exempt": "" }))
  .map((parts) => Object.assign({}, ...parts));
const cluster = fc
  .tuple(labels, block, fc.array(policySpec, { maxLength: 4 }), fc.array(namespaceLabels, { minLength: 8 }))
  .map(([tenantLabels, priorityClasses, specs, namespaces]) => {
    const policy = createTestCluster({});
    putObject(policy, "tenants", { metadata: { name: "oil", labels: tenantLabels }, spec: { priorityClasses } });
    for (const [index, spec] of specs.entries()) putPolicy(policy, `p${index}`, spec);
    for (const [index, labels] of namespaces.entries())
      putObject(policy, "namespaces", { metadata: { name: `n${index}`, labels } });
    return policy;
  });
const assertProperty = (...args) => fc.assert(fc.property(...args), { seed: 20_270_109, numRuns: 150 });

test("the selector index finds exactly the policies whose selectors match", () => {
  assertProperty(cluster, (policy) => {
    for (const namespace of policy.listNamespaces().filter(({ labels }) => !("classgate.dev/exempt" in labels))) {
      const tenant = policy.getTenant(namespace.tenant);
      const expected = policy
        .list("classpolicies")
        .filter(({ namespaceSelector }) => matchesLabelSelector(namespaceSelector, namespace.labels))
        .filter(
          ({ tenantSelector }) =>
            !tenantSelector || (tenant && matchesLabelSelector(tenantSelector, tenant.labels ?? {})),
        );
      expect(getNamespaceScope(policy, namespace, 0).policies).toEqual(expected);
    }
  });
});

test("the default with a candidate policy is the default after that policy is stored", () => {
  assertProperty(cluster, policySpec, (policy, spec) => {
    const candidate = toEntry("classpolicies", { metadata: { name: "p1" }, spec }, "team");
    const resolveDefault = createDefaultResolver(policy, candidate);
    const after = policy.copy();
    after.set("classpolicies", "p1", candidate);
    const summarize = (chosen) => chosen && [chosen.name, chosen.block.origin];
    expect(policy.listNamespaces().map((namespace) => summarize(resolveDefault(namespace, priority)))).toEqual(
      policy.listNamespaces().map((namespace) => summarize(resolveNamespace(after, namespace, priority, 0).default)),
    );
  });
});

test("the warnings for a stored policy follow changes of namespaces, and validation does not copy the policy store", () => {
  const policy = createTestCluster({});
  const copy = vi.spyOn(policy, "copy");
  const spec = { namespaceSelector: {}, runtimeClasses: { default: "gvisor" } };
  const getWarnings = () =>
    validatePolicyObject("classpolicies", { metadata: { name: "sandboxed" }, spec }, { policy, besideCapsule: false })
      .warnings;
  putGrant(policy, "network", { namespaces: ["oil-dev", "later"], priorityClasses: ["gold"] });
  const beforeStoring = getWarnings();
  putPolicy(policy, "sandboxed", spec);
  expect([beforeStoring, getWarnings()]).toEqual(Array(2).fill([expect.stringContaining('"oil-dev"')]));
  putObject(policy, "namespaces", { metadata: { name: "later" } });
  expect(getWarnings()).toEqual([expect.stringContaining('"later"'), expect.stringContaining('"oil-dev"')]);
  expect(copy).not.toHaveBeenCalled();
});
