// Inputs for `check` with as many policies, grants and namespaces as a cluster may have, in several shapes.

import { dump } from "js-yaml";
import { createRange } from "../e2e/harness/range.ts";

const POLICY_COUNT = 1000;
const GRANT_COUNT = 5000;
const NAMESPACE_COUNT = 10_000;
const POD_COUNT = 100;
const NAMESPACES_PER_POLICY = NAMESPACE_COUNT / POLICY_COUNT;

interface Shape {
  getPolicySpec(index: number): object;
  hasTenants?: boolean;
}

const blocks = { priorityClasses: { allowed: ["gold"], default: "silver" }, runtimeClasses: { default: "gvisor" } };
const selectBy = (key: string, operator: string, values: string[]) => ({
  namespaceSelector: { matchExpressions: [{ key, operator, values }] },
});

export const ruleSetShapes: Record<string, Shape> = {
  "selected by label": {
    getPolicySpec: (index) => ({ namespaceSelector: { matchLabels: { team: `team-${index}` } }, ...blocks }),
  },
  "selected by name": {
    getPolicySpec(index) {
      const names = createRange(NAMESPACES_PER_POLICY, (offset) => `ns-${index * NAMESPACES_PER_POLICY + offset}`);
      return { ...selectBy("kubernetes.io/metadata.name", "In", names), ...blocks };
    },
  },
  "selected by 1,000 Tenants' labels": {
    getPolicySpec: (index) => ({
      namespaceSelector: {},
      tenantSelector: { matchLabels: { team: `team-${index}` } },
      ...blocks,
    }),
    hasTenants: true,
  },
  "each namespace under 999 policies": {
    getPolicySpec: (index) => ({ ...selectBy("team", "NotIn", [`team-${index}`]), ...blocks }),
  },
};

/** Returns the YAML of a rule set, and the number of objects that `check` counts in it. */
export function createRuleSet({ getPolicySpec, hasTenants }: Shape): { yaml: string; checkedCount: number } {
  const create = (apiVersion: string, kind: string, metadata: object, body: object = {}) => ({
    apiVersion,
    kind,
    metadata,
    ...body,
  });
  const classes = [
    ...["silver", "gold", "platinum"].map((name, value) =>
      create("scheduling.k8s.io/v1", "PriorityClass", { name }, { value }),
    ),
    create("node.k8s.io/v1", "RuntimeClass", { name: "gvisor" }, { handler: "runsc" }),
  ];
  const namespaces = createRange(NAMESPACE_COUNT, (index) => {
    const team = `team-${Math.floor(index / NAMESPACES_PER_POLICY)}`;
    const labels = { team, ...(hasTenants && { "capsule.clastix.io/tenant": team }) };
    return create("v1", "Namespace", { name: `ns-${index}`, labels });
  });
  const checked = [
    ...createRange(hasTenants ? POLICY_COUNT : 0, (index) => {
      const metadata = { name: `team-${index}`, labels: { team: `team-${index}` } };
      return create("capsule.clastix.io/v1beta2", "Tenant", metadata, { spec: { priorityClasses: { maxValue: 1 } } });
    }),
    ...createRange(POLICY_COUNT, (index) =>
      create("classgate.dev/v1alpha1", "ClassPolicy", { name: `policy-${index}` }, { spec: getPolicySpec(index) }),
    ),
    ...createRange(GRANT_COUNT, (index) => {
      const names = [`ns-${2 * index}`, `ns-${2 * index + 1}`];
      const spec = { namespaces: names, priorityClasses: ["platinum"], reason: "A benchmark" };
      return create("classgate.dev/v1alpha1", "ClassGrant", { name: `grant-${index}` }, { spec });
    }),
    ...createRange(POD_COUNT, (index) => {
      const metadata = { name: "web", namespace: `ns-${(index * NAMESPACE_COUNT) / POD_COUNT}` };
      return create("v1", "Pod", metadata, { spec: { containers: [{ name: "web", image: "example.com/web" }] } });
    }),
  ];
  const yaml = [...classes, ...namespaces, ...checked].map((object) => dump(object, { noRefs: true })).join("---\n");
  return { yaml, checkedCount: checked.length };
}
