// Renders routes as webhook entries. Each is a copy of one of the chart's, with another selector and condition.
import { allOf, type Cel, hasOwnership, hasPath, not, TRUE } from "@classgate/cel";
import {
  formatGroupResource,
  type GroupResource,
  hashText,
  includesResource,
  RECHECK_LABEL,
  routedResources,
} from "@classgate/policy";
import type { ChartInput } from "./chart-input.ts";
import { dispatchByResource, isAddedResource } from "./conditions/references.ts";
import type { Route, RuleGroup } from "./routes.ts";
import { createNamespaceSelector, type Webhook, type WebhookRule } from "./webhook.ts";

export interface RouteEntry {
  readonly webhook: Webhook;
  readonly group?: RuleGroup | undefined;
}

/** The same as on the chart's entries that fail open. */
export const FAIL_OPEN = { failurePolicy: "Ignore", timeoutSeconds: 5 } as const;

const OPERATIONS = { referrers: "CREATE", updates: "UPDATE", deletions: "DELETE" } as const;

const RECHECK_PATH = ["metadata", "labels", RECHECK_LABEL];

/** Returns whether mutation added the recheck label. A client's own label has a field manager, and is ignored. */
function isMarked(): Cel {
  return allOf([hasPath("object", RECHECK_PATH), hasOwnership(RECHECK_PATH, ["unowned"])]);
}

export function createEntryName(label: string, key: string, { name }: Webhook): string {
  const prefix = label.slice(0, 48).replace(/[^a-z0-9]+/g, "-");
  const suffix = key && `-${hashText(key, 10)}`;
  return `${prefix}${suffix}.${name}`;
}

/** Returns a function that renders a route of the stage that `chart` describes. ClassDefinitions name `referrers`. */
export function createRouteRenderer(
  { settings, entries }: ChartInput,
  referrers: readonly GroupResource[],
): (route: Route) => RouteEntry {
  const templates = entries.filter(({ role }) => role === "creates").map(({ webhook }) => webhook);
  const [template] = templates;
  if (!template) throw new Error('the chart has no webhook entry with the role "creates"');
  const includes = ({ apiGroups, resources }: WebhookRule, { group, resource }: GroupResource): boolean =>
    apiGroups.includes(group) && resources.includes(resource);
  const getChartCondition = (resource: GroupResource): Cel => {
    // The chart's condition knows only the built-in kinds.
    if (includesResource(referrers, resource)) return TRUE;
    const entry = templates.find(({ rules = [] }) => rules.some((rule) => includes(rule, resource)));
    return allOf(entry?.matchConditions?.map(({ expression }) => `(${expression})`) ?? []);
  };
  // Each of the chart's rules has every API version and the scope Namespaced. Classes are cluster-scoped.
  const createRules = (resources: readonly GroupResource[], operation: string): WebhookRule[] =>
    Array.from(
      Map.groupBy(resources, ({ group }) => group),
      ([group, members]) => ({
        ...template.rules?.[0],
        apiGroups: [group],
        operations: [operation],
        ...(operation === "DELETE" && { scope: "Cluster" }),
        resources: members.map(({ resource }) => resource),
      }),
    );
  const rulesByResources = new Map<string, WebhookRule[]>();
  const isUnmarked = not(isMarked());

  return ({ label, key, terms, resources, expression, failsOpen, group, target }) => {
    const operation = OPERATIONS[target ?? "referrers"];
    const rules = rulesByResources.getOrInsertComputed([operation, ...resources.map(formatGroupResource)].join(), () =>
      createRules(resources, operation),
    );
    // A rule's condition implies the chart's, such as that a Service is a LoadBalancer.
    const chartCondition =
      !target && (expression === TRUE || !settings.skipWebhook)
        ? dispatchByResource(resources, getChartCondition).expression
        : TRUE;
    const webhook = {
      ...template,
      name: createEntryName([failsOpen && key && "open", target, label].filter(Boolean).join("-"), key, template),
      ...(failsOpen && FAIL_OPEN),
      rules,
      namespaceSelector: createNamespaceSelector(terms, settings.excludedNamespaces),
      matchConditions: [
        {
          name: "needs-a-decision",
          expression: allOf([chartCondition, expression, operation === "CREATE" ? isUnmarked : TRUE]),
        },
      ],
    };
    return { webhook, group };
  };
}

/**
 * The API server reads a namespace's labels again for each entry, so a request can miss every route of one stage while
 * its namespace is relabelled. Mutation marks an object that it expects to be denied, and this entry validates it.
 */
export function createRecheckEntry(chart: ChartInput, referrers: readonly GroupResource[]): RouteEntry {
  const resources = [...routedResources, ...referrers.filter(isAddedResource)];
  const route = { stage: "validating", failsOpen: false, resources, expression: TRUE } as const;
  const { webhook } = createRouteRenderer(chart, referrers)({ ...route, label: "recheck", key: "", terms: [] });
  return {
    webhook: {
      ...webhook,
      objectSelector: { matchExpressions: [{ key: RECHECK_LABEL, operator: "Exists" }] },
      matchConditions: [{ name: "marked-by-mutation", expression: isMarked() }],
    },
  };
}
