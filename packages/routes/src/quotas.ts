// The webhook entries for ClassQuotas. Usage is not known to a match condition, so every object of a limited class
// calls the webhook, and no other object does.
import { allOf, anyOf, type Cel, FALSE, isIn, selectPath, TRUE, toLiteral } from "@classgate/cel";
import {
  type ClassMatcher,
  type ClassQuotaEntry,
  compareByName,
  failsClosed,
  matchesClasses,
  type PolicyStore,
  type QuotaConsumer,
  type QuotaKey,
  quotaKinds,
  type SelectorTerms,
  toTerms,
} from "@classgate/policy";
import { QUOTA_PATH_SUFFIX, STORAGE_CLASS_ANNOTATION } from "@classgate/quota";
import type { ChartInput } from "./chart-input.ts";
import { createEntryName, FAIL_OPEN, type RouteEntry } from "./entries.ts";
import { routeLimits } from "./limits.ts";
import { createNamespaceSelector, type Stage } from "./webhook.ts";

export interface QuotaRoute {
  readonly stage: Stage;
  readonly consumer: QuotaConsumer;
  readonly failsOpen: boolean;
  readonly terms: SelectorTerms;
  /** True for an object of a limited class. */
  readonly expression: Cel;
}

/** The fields that name a class of each kind. A claim's status names the class that it is changing from or to. */
const CLASS_PATHS: Readonly<Record<QuotaKey, readonly (readonly string[])[]>> = {
  priorityClasses: [["spec", "priorityClassName"]],
  runtimeClasses: [["spec", "runtimeClassName"]],
  storageClasses: [
    ["spec", "storageClassName"],
    ["metadata", "annotations", STORAGE_CLASS_ANNOTATION],
  ],
  volumeAttributesClasses: [
    ["spec", "volumeAttributesClassName"],
    ["status", "currentVolumeAttributesClassName"],
    ["status", "modifyVolumeStatus", "targetVolumeAttributesClassName"],
  ],
};

/** The fields of a claim through which a client can increase its usage. */
const CLAIM_USAGE_PATHS = [
  ["spec", "resources", "requests", "storage"],
  ["spec", "volumeAttributesClassName"],
  ...CLASS_PATHS.storageClasses,
];

/** The resources through which an update can increase usage. An annotation can be changed through the status too. */
const UPDATED_RESOURCES: Readonly<Record<QuotaConsumer, readonly string[]>> = {
  pods: ["pods/resize", "pods/dynamic"],
  persistentvolumeclaims: ["persistentvolumeclaims", "persistentvolumeclaims/status"],
};

/** Returns the routes of every ClassQuota. Quotas with equal selectors share routes, and so one call. */
export function createQuotaRoutes(policy: PolicyStore): QuotaRoute[] {
  const quotas = policy.list("classquotas").sort(compareByName);
  const routes = quotas.flatMap((quota) => listItemRoutes(policy, quota));
  return Array.from(Map.groupBy(routes, getRouteKey).values(), (members) => {
    const expression = anyOf(members.map((member) => member.expression));
    const route = members[0] as QuotaRoute;
    return { ...route, expression: expression.length > routeLimits.expressionLength ? TRUE : expression };
  });
}

/** Returns fail-closed routes for every pod and claim, if there is a ClassQuota. They read no quota. */
export function createFallbackQuotaRoutes(policy: PolicyStore): QuotaRoute[] {
  if (policy.count("classquotas") === 0) return [];
  const route = { failsOpen: false, terms: [], expression: TRUE };
  return [
    { ...route, stage: "mutating", consumer: "pods", failsOpen: true },
    { ...route, stage: "validating", consumer: "pods" },
    { ...route, stage: "validating", consumer: "persistentvolumeclaims" },
  ];
}

/** Returns the entries for those of `routes` that belong to `stage`. */
export function renderQuotaEntries(routes: readonly QuotaRoute[], stage: Stage, chart: ChartInput): RouteEntry[] {
  if (stage === "mutating" && chart.settings.observe) return [];
  const template = chart.entries.find(({ role }) => role === "creates")?.webhook;
  if (!template) throw new Error('the chart has no webhook entry with the role "creates"');
  const { url, service } = template.clientConfig;
  const clientConfig = service
    ? { service: { ...service, path: `${service.path}${QUOTA_PATH_SUFFIX}` } }
    : { url: `${url}${QUOTA_PATH_SUFFIX}` };
  const createRule = (operation: string, resources: readonly string[]) => ({
    ...template.rules?.[0],
    apiGroups: [""],
    operations: [operation],
    resources,
  });
  return routes
    .filter((route) => route.stage === stage)
    .map((route) => {
      const { consumer, failsOpen, terms, expression } = route;
      const updateRules = stage === "validating" ? [createRule("UPDATE", UPDATED_RESOURCES[consumer])] : [];
      const condition = allOf([consumer === "pods" ? TRUE : canIncreaseClaimUsage(), expression]);
      const webhook = {
        ...template,
        name: createEntryName(failsOpen ? "open-quota" : "quota", getRouteKey(route), template),
        clientConfig,
        ...(failsOpen && FAIL_OPEN),
        rules: [createRule("CREATE", [consumer]), ...updateRules],
        namespaceSelector: createNamespaceSelector(terms, chart.settings.excludedNamespaces),
        matchConditions: [{ name: "has-a-limited-class", expression: condition }],
      };
      return { webhook };
    });
}

function getRouteKey({ stage, consumer, failsOpen, terms }: QuotaRoute): string {
  return JSON.stringify([stage, consumer, failsOpen, terms]);
}

function listItemRoutes(policy: PolicyStore, quota: ClassQuotaEntry): QuotaRoute[] {
  const terms = toTerms(quota.namespaceSelector);
  return quota.items.flatMap((item): QuotaRoute[] => {
    const { consumer } = quotaKinds[item.key];
    const expression = matchesObject(item);
    const validating = { stage: "validating", consumer, failsOpen: !failsClosed(quota), terms, expression } as const;
    if (item.overflowClass === undefined || quota.enforcement !== "deny") return [validating];
    // Mutation can fail open, since validation then denies the pod that does not fit.
    const mutating = anyOf([expression, matchesUnresolvedPriority(policy, item)]);
    return [validating, { ...validating, stage: "mutating", failsOpen: true, expression: mutating }];
  });
}

function readClassName(path: readonly string[]): Cel {
  return `${selectPath("object", path)}.orValue("")`;
}

function matchesObject({ key, names, minValue }: ClassMatcher): Cel {
  if (minValue !== undefined) return `object.spec.?priority.orValue(0) >= ${toLiteral(minValue)}`;
  return anyOf(CLASS_PATHS[key].map(readClassName).map((name) => (names ? isIn(name, names) : `${name} != ""`)));
}

/** A pod that got its class from a default has no `spec.priority` until the mutating webhooks have run. */
function matchesUnresolvedPriority(policy: PolicyStore, item: ClassMatcher): Cel {
  if (item.minValue === undefined) return FALSE;
  const classes = policy.listClasses("priorityclasses").filter(({ value }) => matchesClasses(item, [], value));
  return matchesObject({ key: item.key, names: classes.map(({ name }) => name) });
}

function canIncreaseClaimUsage(): Cel {
  const changes = CLAIM_USAGE_PATHS.map((path) => `${selectPath("object", path)} != ${selectPath("oldObject", path)}`);
  return anyOf(['request.operation == "CREATE"', ...changes]);
}
