// Plans everything that the controller writes, in time proportional to the rules.
import {
  EXEMPT_LABEL,
  type GroupResource,
  listReferrers,
  NAME_LABEL,
  type PolicyStore,
  SelectorIndex,
  type SelectorTerms,
} from "@classgate/policy";
import { LRUCache } from "lru-cache";
import type { ChartInput, RouteSettings } from "./chart-input.ts";
import { listReferences } from "./conditions/references.ts";
import { type CopyTarget, copyChartEntries } from "./copies.ts";
import { createRecheckEntry, createRouteRenderer, type RouteEntry } from "./entries.ts";
import { assignGrants, type GrantedClass } from "./grants.ts";
import { routeLimits } from "./limits.ts";
import { createNoticeRoutes } from "./notices.ts";
import { createFallbackQuotaRoutes, createQuotaRoutes, type QuotaRoute, renderQuotaEntries } from "./quotas.ts";
import {
  type ConditionCache,
  createCatchAllRoutes,
  createRuleRoutes,
  groupScopes,
  type Route,
  type RuleGroup,
} from "./routes.ts";
import { createRuleSnapshot, createScopes, type RuleSnapshot, type Scope, type ScopeOwner } from "./scopes.ts";
import { mergeSelectors } from "./selectors.ts";
import type { EntrySet } from "./shards.ts";
import { createTemplateRoutes, renderTemplateRoutes, type TemplateRoute } from "./templates.ts";
import { createYield, type Yield } from "./time-slice.ts";
import type { Stage } from "./webhook.ts";

export interface Plan {
  readonly settings: RouteSettings;
  readonly snapshot: RuleSnapshot;
  readonly scopes: readonly Scope[];
  /** The resources that ClassDefinitions name. */
  readonly referrers: readonly GroupResource[];
  readonly routes: readonly Route[];
  readonly templateRoutes: readonly TemplateRoute[];
  readonly quotaRoutes: readonly QuotaRoute[];
  readonly copyTargets: readonly CopyTarget[];
  /** Why each of these Tenants and policies has no conditions. */
  readonly errors: ReadonlyMap<ScopeOwner, string>;
  /** The namespaces that the conditions of grants list by name. */
  readonly grantedNamespaces: ReadonlySet<string>;
  /** The number of namespaces in which a rule has no conditions. */
  readonly unconditionalNamespaceCount: number;
  /** The first of those, by name. */
  readonly unconditionalNamespaceNames: readonly string[];
  /** The number of grants that some condition omits, because of a limit. */
  readonly omittedGrantCount: number;
}

export interface PlanOptions {
  readonly now?: number;
  /** The API server's message, by the `blocksDigest` of each rule whose condition it has rejected. */
  readonly rejections?: ReadonlyMap<string, string>;
  /** Pass the same cache each time, so that only the conditions of changed rules are built again. */
  readonly cache?: ConditionCache;
}

const MAX_REPORTED_NAMESPACES = 100;

export function createConditionCache(): ConditionCache {
  return new LRUCache({ maxSize: 2 * routeLimits.totalConditionBytes });
}

/** Returns the routes of `store`. It reads the Tenants, policies and grants before it first yields to the event loop. */
export async function planRoutes(
  store: PolicyStore,
  settings: RouteSettings,
  { now = Date.now(), rejections = new Map(), cache = createConditionCache() }: PlanOptions = {},
): Promise<Plan> {
  const policy = applyTenantLabel(store, settings.tenantLabel);
  const snapshot = createRuleSnapshot(policy);
  const storedGrants = policy.list("classgrants");
  const quotaRoutes = createQuotaRoutes(policy);
  const references = listReferences(policy, settings.jobKinds);
  const context = { policy, settings, references, definitions: policy.list("classdefinitions") };
  const referrers = listReferrers(policy);
  const yieldIfDue = createYield();
  const scopes = await createScopes(snapshot, yieldIfDue);
  const groups = await groupScopes(scopes);

  const needsGrant = ({ blocks, isDefaultsOnly }: RuleGroup, { resource }: GrantedClass): boolean =>
    !settings.skipWebhook || (!isDefaultsOnly && blocks.some(({ rule }) => rule.kind.resource === resource));
  const grants = await assignGrants({ policy, grants: storedGrants, now }, groups, needsGrant, yieldIfDue);
  const routeOptions = { grants: grants.byGroup, rejections, cache, yieldIfDue };
  const rules = await createRuleRoutes(context, groups, routeOptions);

  const key = settings.tenantLabel;
  const values = snapshot.tenants.map(({ name }) => name);
  const unknownTenant: SelectorTerms = [
    { key, operator: "Exists" },
    ...(values.length > 0 ? [{ key, operator: "NotIn", values } as const] : []),
  ];
  const denyAll = await selectDenyAllNamespaces(snapshot);
  const unconditionalNames = await listUnconditionalNamespaces(snapshot, rules.unconditionalGroups, yieldIfDue);
  return {
    settings,
    snapshot,
    scopes,
    referrers,
    routes: [
      ...createCatchAllRoutes(references, "unrouted", unknownTenant),
      ...denyAll.flatMap(({ key, terms }) => createCatchAllRoutes(references, "closed", terms, key)),
      ...(await createNoticeRoutes(context, groups, grants.expiring)),
      ...rules.routes,
    ],
    templateRoutes: await createTemplateRoutes(context, groups, routeOptions),
    quotaRoutes,
    copyTargets: [...scopes.filter(({ isTenant }) => !isTenant), ...(snapshot.policies.length > 0 ? denyAll : [])],
    errors: new Map([...rules.errors].flatMap(([{ owners }, message]) => owners.map((owner) => [owner, message]))),
    grantedNamespaces: grants.namespaces,
    unconditionalNamespaceCount: unconditionalNames.length,
    unconditionalNamespaceNames: unconditionalNames.sort().slice(0, MAX_REPORTED_NAMESPACES),
    omittedGrantCount: grants.omittedCount,
  };
}

/** Returns the entries of `entrySet` that `plan` adds to the chart's at `stage`. */
export async function renderEntries(
  plan: Plan,
  stage: Stage,
  chart: ChartInput,
  entrySet: EntrySet,
): Promise<RouteEntry[]> {
  if (entrySet === "copies") {
    const templates = stage === "validating" ? renderTemplateRoutes(chart, plan.templateRoutes) : [];
    return [...templates, ...(await copyChartEntries(chart, stage, plan.copyTargets))];
  }
  const yieldIfDue = createYield();
  const render = createRouteRenderer(chart, plan.referrers);
  const entries = stage === "validating" ? [createRecheckEntry(chart, plan.referrers)] : [];
  for (const route of plan.routes) {
    if (route.stage === stage) entries.push(render(route));
    await yieldIfDue();
  }
  return [...entries, ...renderQuotaEntries(plan.quotaRoutes, stage, chart)];
}

/** Returns entries that, with the chart's own, call the webhook wherever a rule could apply. They read no block. */
export async function renderFallbackEntries(
  policy: PolicyStore,
  stage: Stage,
  chart: ChartInput,
): Promise<RouteEntry[]> {
  const referrers = listReferrers(policy);
  const hasPolicies = policy.count("classpolicies") > 0;
  const routes = createCatchAllRoutes(
    listReferences(policy, chart.settings.jobKinds),
    "fallback",
    hasPolicies ? [] : [{ key: chart.settings.tenantLabel, operator: "Exists" }],
  );
  return [
    ...(stage === "validating" ? [createRecheckEntry(chart, referrers)] : []),
    ...routes.filter((route) => route.stage === stage).map(createRouteRenderer(chart, referrers)),
    ...renderQuotaEntries(createFallbackQuotaRoutes(policy), stage, chart),
    ...(await copyChartEntries(chart, stage, hasPolicies ? [{ terms: [] }] : [])),
  ];
}

/** During an upgrade, the chart's tenant label can differ from the one that this process started with. */
function applyTenantLabel(policy: PolicyStore, tenantLabel: string): PolicyStore {
  if (tenantLabel === policy.tenantLabel) return policy;
  const copy = policy.copy({ tenantLabel, excludedNamespaces: policy.excludedNamespaces });
  for (const entry of copy.listNamespaces()) {
    const tenant = Object.hasOwn(entry.labels, tenantLabel) ? (entry.labels[tenantLabel] ?? null) : null;
    copy.set("namespaces", entry.name, { ...entry, tenant });
  }
  return copy;
}

/** Admission denies every class in a namespace that is over a limit, whatever its labels. So they are selected by name. */
function selectDenyAllNamespaces({ policy, policies }: RuleSnapshot): Promise<{ key: string; terms: SelectorTerms }[]> {
  const names = policy
    .listNamespaces()
    .flatMap(({ name, closed, tenant }) => (closed && (tenant !== null || policies.length > 0) ? name : []));
  return mergeSelectors(
    names.sort().map((name) => ({ terms: [{ key: NAME_LABEL, operator: "In" as const, values: [name] }] })),
    () => "",
  );
}

async function listUnconditionalNamespaces(
  { policy, tenants }: RuleSnapshot,
  groups: readonly RuleGroup[],
  yieldIfDue: Yield,
): Promise<string[]> {
  if (groups.length === 0 && tenants.length === policy.count("tenants")) return [];
  const index = new SelectorIndex(groups);
  const plannedTenants = new Set(tenants.map(({ name }) => name));
  const names: string[] = [];
  for (const { name, labels, tenant } of policy.listNamespaces()) {
    if (Object.hasOwn(labels, EXEMPT_LABEL) || policy.excludedNamespaces.includes(name)) continue;
    const hasOmittedTenant = tenant !== null && policy.getTenant(tenant) !== undefined && !plannedTenants.has(tenant);
    if (hasOmittedTenant || index.find(labels, 1).length > 0) names.push(name);
    await yieldIfDue();
  }
  return names;
}
