// The cluster contents that the parts `routes`, `revocation` and `planner` measure, and the pods that probe them.

import { readFileSync } from "node:fs";
import { EXEMPT_LABEL } from "@classgate/policy";
import {
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  buildPriorityClass,
  buildTenant,
  type Manifest,
  parseManifests,
} from "../../e2e/harness/mod.ts";
import { createRange } from "../../e2e/harness/range.ts";
import type { PodRequest } from "../cluster.ts";
import { formatNamespaceName } from "../reviews.ts";
import { generateObjects, getClusterSize } from "../scale/population.ts";
import { extraClasses, podClasses, podRule, selectExtraClasses } from "../servers.ts";

/** A namespace, a class that it may use, and its default. */
export type Probe = Omit<PodRequest, "api" | "dryRun">;

export interface Revocation {
  readonly object: Manifest;
  /** The merge patch that revokes the class of `probe`. If undefined, `object` is deleted. */
  readonly patch?: { spec: { priorityClasses: object } };
  readonly probe: Probe;
}

export interface Scenario {
  readonly title: string;
  readonly objects: readonly Manifest[];
  /** Groups of governed namespaces, by the label of their table rows. */
  readonly probes: Record<string, readonly Probe[]>;
  readonly revocations: Record<string, readonly Revocation[]>;
}

/** No rule of any scenario applies to this namespace, except in the `limits` shapes that select every namespace. */
export const UNGOVERNED_NAMESPACE = "ungoverned";
/** Every generated rule allows this class, and none has it as its default. */
const REVOCABLE_CLASS = "batch";

const scaleCount = (count: number, size: number) => Math.max(4, Math.round(count * size));
const formatCount = (count: number) => count.toLocaleString("en-US");
const getNamespaceName = (index: number) => formatNamespaceName("r", index);
const getTenantName = (index: number) => `tenant-${index}`;
const getLabelKey = (index: number) => `example.com/key-${index}`;
const getDefaultClass = (index: number) => (index % 2 ? "tier-bronze" : "silver");

export function createPriorityClasses(): Manifest[] {
  const values = { ...podClasses, "tier-silver": 1000, "tier-bronze": 100, [REVOCABLE_CLASS]: 10 };
  return [...Object.keys(values), ...extraClasses].map((name) => buildPriorityClass(name, values[name]));
}

const createRule = (variant: number) => ({
  ...podRule,
  default: getDefaultClass(variant),
  allowed: ["gold", REVOCABLE_CLASS, ...selectExtraClasses(variant)],
});

function createClassRevocation(object: Manifest, index: number): Revocation {
  const allowed = object.spec.priorityClasses.allowed.filter((name: string) => name !== REVOCABLE_CLASS);
  const probe = { namespace: getNamespaceName(index), requestedClass: REVOCABLE_CLASS };
  return { object, patch: { spec: { priorityClasses: { allowed } } }, probe };
}

const selectByKey = (index: number, operator: string) => ({
  matchExpressions: [{ key: getLabelKey(index), operator, values: ["yes"] }],
});

/** The selectors of the policy with `index`. Each policy has its own label key. */
export const selectorShapes = {
  In: (index: number) => ({ namespaceSelector: selectByKey(index, "In") }),
  NotIn: (index: number) => ({ namespaceSelector: selectByKey(index, "NotIn") }),
  tenantSelector: (index: number) => ({ namespaceSelector: {}, tenantSelector: selectByKey(index, "In") }),
  fallback: (index: number) => ({ namespaceSelector: selectByKey(index, "In"), fallback: true }),
};

interface Counts {
  readonly tenants?: number;
  /** The number of distinct rules among the Tenants. By default, all differ. */
  readonly tenantRules?: number;
  readonly policies?: number;
  readonly grants?: number;
  readonly namespaces?: number;
}

/** Namespace `n` has Tenant `n % tenants`, the label of policy `n % policies`, and grant `n`. Odd grants expire. */
export function generateScenario(counts: Counts, size: number, shape: keyof typeof selectorShapes = "In"): Scenario {
  const [tenantCount, policyCount, grantCount, minNamespaceCount] = [
    counts.tenants,
    counts.policies,
    counts.grants,
    counts.namespaces,
  ].map((count) => (count ? scaleCount(count, size) : 0));
  const namespaceCount = Math.max(tenantCount, policyCount, grantCount, minNamespaceCount);
  const ruleCount = Math.min(tenantCount, counts.tenantRules ?? tenantCount);
  const getLabels = (index: number) => (policyCount ? { [getLabelKey(index % policyCount)]: "yes" } : {});
  const expires = new Date(Date.now() + 90 * 86_400_000).toISOString();

  const namespaces = createRange(namespaceCount, (index) =>
    buildNamespace(
      getNamespaceName(index),
      tenantCount ? getTenantName(index % tenantCount) : undefined,
      getLabels(index),
    ),
  );
  const tenants = createRange(tenantCount, (index) => ({
    ...buildTenant(getTenantName(index), { priorityClasses: createRule(index % ruleCount) }),
    metadata: { name: getTenantName(index), labels: getLabels(index) },
  }));
  const policies = createRange(policyCount, (index) =>
    buildClassPolicy(`policy-${index}`, {
      ...selectorShapes[shape](index),
      // The regex differs from the Tenants', so that the planner cannot share a condition between the two kinds.
      priorityClasses: { ...createRule(index), allowedRegex: "^(tier|team)-" },
    }),
  );
  const grants = createRange(grantCount, (index) =>
    buildClassGrant(`grant-${index}`, {
      namespaces: [getNamespaceName(index)],
      priorityClasses: ["platinum"],
      reason: "Benchmark",
      ...(index % 2 && { expires }),
    }),
  );

  // In a scenario with both kinds, a namespace must lose the class only once: Tenants and policies take disjoint ones.
  const splitIndex = tenantCount && policyCount ? Math.floor(Math.min(tenantCount, policyCount) / 2) : undefined;
  const revocations = {
    "Delete a grant": grants
      .map((object, index) => ({ object, probe: { namespace: getNamespaceName(index), requestedClass: "platinum" } }))
      .filter(({ object }) => !object.spec.expires),
    "Remove a class from a Tenant": tenants.map(createClassRevocation).slice(splitIndex, policyCount || undefined),
    "Remove a class from a policy": policies.map(createClassRevocation).slice(0, splitIndex),
  };
  const probes = createRange(Math.min(tenantCount || policyCount, policyCount || tenantCount), (index) => ({
    namespace: getNamespaceName(index),
    requestedClass: "gold",
    defaultClass: getDefaultClass(tenantCount ? index % ruleCount : index),
  }));
  return {
    title: [
      tenantCount && `${formatCount(tenantCount)} Tenants with ${formatCount(ruleCount)} distinct rules`,
      policyCount && `${formatCount(policyCount)} policies on their own keys${shape === "In" ? "" : ` (${shape})`}`,
      grantCount && `${formatCount(grantCount)} grants`,
      minNamespaceCount && `${formatCount(namespaceCount)} namespaces`,
    ]
      .filter(Boolean)
      .join(", "),
    objects: [
      ...createPriorityClasses(),
      buildNamespace(UNGOVERNED_NAMESPACE),
      ...namespaces,
      ...tenants,
      ...policies,
      ...grants,
    ],
    probes: { Governed: probes },
    revocations: Object.fromEntries(Object.entries(revocations).filter(([, list]) => list.length > 0)),
  };
}

/** Each of 2,000 Tenants has its own regex, and selects among 200 classes by label. */
export function createRegexScenario(size: number): Scenario {
  const { priorityclasses, tenants, namespaces } = generateObjects(getClusterSize(size));
  const title = `${formatCount(tenants.length)} distinct Tenants with regexes and selectors, ${priorityclasses.length} classes`;
  const patch = { spec: { priorityClasses: { allowed: [] } } };
  return {
    title,
    objects: [...priorityclasses, ...namespaces, ...tenants],
    probes: {},
    revocations: {
      "Remove a class from a Tenant": tenants.map((object, index) => ({
        object,
        patch,
        probe: { namespace: namespaces[index].metadata.name, requestedClass: object.spec.priorityClasses.allowed[0] },
      })),
    },
  };
}

/** The example's floor selects every namespace, so the ungoverned one has the exempt label. */
function createExampleScenario(size: number): Scenario {
  const file = new URL("../../deploy/examples/390-teams/policies.yaml", import.meta.url);
  const rules = parseManifests(readFileSync(file, "utf8"));
  const getRule = (name: string) => rules.find(({ metadata }) => metadata.name === name);
  const defaults = Object.entries({ standard: "tier-silver", premium: "gold", basic: "tier-bronze" });
  const teams = createRange(scaleCount(390, size), (index) => {
    const [tier, tierDefault] = defaults[index % defaults.length];
    const isProduction = index % 2 === 0;
    const name = getNamespaceName(index);
    return {
      isProduction,
      object: buildNamespace(name, undefined, { tier, environment: isProduction ? "production" : "development" }),
      probe: {
        namespace: name,
        requestedClass: "tier-bronze",
        defaultClass: isProduction ? tierDefault : "tier-bronze",
      },
    };
  });
  const listProbes = (isProduction: boolean) =>
    teams.filter((team) => team.isProduction === isProduction).map(({ probe }) => probe);
  const storageClass = { apiVersion: "storage.k8s.io/v1", kind: "StorageClass", provisioner: "example.com/disk" };
  return {
    title: "The 390-team example",
    objects: [
      ...createPriorityClasses(),
      ...["standard", "vault"].map((name) => ({ ...storageClass, metadata: { name } })),
      buildNamespace(UNGOVERNED_NAMESPACE, undefined, { [EXEMPT_LABEL]: "true" }),
      ...["network", "oil-production"].map((name) => buildNamespace(name)),
      ...teams.map(({ object }) => object),
      ...rules,
    ],
    probes: { "Two policies apply": listProbes(true), "Three policies apply": listProbes(false) },
    revocations: {
      "Delete a grant": [
        { object: getRule("network"), probe: { namespace: "network", requestedClass: "system-node-critical" } },
      ],
      "Remove a class from a policy": [
        {
          object: getRule("tier-standard"),
          patch: { spec: { priorityClasses: { denied: [REVOCABLE_CLASS] } } },
          probe: { namespace: getNamespaceName(0), requestedClass: REVOCABLE_CLASS },
        },
      ],
    },
  };
}

/** Every documented limit at once. */
export const limitCounts: Counts = { tenants: 2000, policies: 1000, grants: 5000, namespaces: 10_000 };

/** The scenarios that run in a cluster, by their value of `--scenario`. */
export const clusterScenarios = {
  "390-teams": createExampleScenario,
  tenants: (size: number) => generateScenario({ tenants: 2000, tenantRules: 20 }, size),
  policies: (size: number) => generateScenario({ policies: 300 }, size),
  limits: (size: number) => generateScenario(limitCounts, size),
};

export interface ScenarioOptions {
  readonly scenario?: readonly string[] | undefined;
  readonly size: number;
  readonly rounds: number;
  readonly seconds: number;
  readonly samples: number;
}

/** Returns the values of `choices` whose keys `--scenario` names, or all of them if the flag is absent. */
export function selectScenarios<T>(choices: Record<string, T>, { scenario }: ScenarioOptions): T[] {
  return Object.entries(choices).flatMap(([name, value]) => (!scenario || scenario.includes(name) ? [value] : []));
}
