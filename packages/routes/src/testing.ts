// Policies and chart entries for the tests of the planner and the controller.
import { type JsonObject, NAME_LABEL, PolicyStore, type Resource, routedResources, toEntry } from "@classgate/policy";
import type { ChartInput, RouteSettings } from "./chart-input.ts";
import type { RouteEntry } from "./entries.ts";
import { type Plan, renderEntries } from "./plan.ts";
import { ENTRY_SETS } from "./shards.ts";
import type { Configuration, Stage, Webhook } from "./webhook.ts";

export const settings: RouteSettings = {
  tenantLabel: "team",
  excludedNamespaces: ["kube-system"],
  jobKinds: [],
  labelEditors: { users: [], groups: [] },
  observe: false,
  skipWebhook: true,
  nativeDefaults: "auto",
};

let generation = 0;

/** Stores the next generation of an object in `policy`. */
export function putObject(policy: PolicyStore, resource: Resource, name: string, body: JsonObject, labels = {}): void {
  const nameLabel = resource === "namespaces" ? { [NAME_LABEL]: name } : {};
  const metadata = { name, uid: `${resource}/${name}`, generation: ++generation, labels: { ...labels, ...nameLabel } };
  policy.set(resource, name, toEntry(resource, { metadata, ...body }, settings.tenantLabel));
}

/** Returns a policy with the PriorityClasses c0, c1 and so on, whose values are their indexes. */
export function createPolicy(classCount: number): PolicyStore {
  const policy = new PolicyStore(settings);
  for (let value = 0; value < classCount; value++) putObject(policy, "priorityclasses", `c${value}`, { value });
  return policy;
}

function createWebhook(name: string, operation: string): Webhook {
  return {
    name: `${name}.classgate.dev`,
    clientConfig: { service: { path: "/validate" } },
    failurePolicy: "Fail",
    timeoutSeconds: 10,
    rules: routedResources.map(({ group, resource }) => ({
      apiGroups: [group],
      resources: [resource],
      operations: [operation],
    })),
    namespaceSelector: { matchExpressions: [{ key: settings.tenantLabel, operator: "Exists" }] },
  };
}

export const chart: ChartInput = {
  settings,
  entries: [
    { role: "creates", webhook: createWebhook("classes", "CREATE") },
    { role: "updates", webhook: createWebhook("class-changes", "UPDATE") },
    { role: "jobs", webhook: createWebhook("queued-jobs", "UPDATE") },
  ],
};

/** Returns a webhook configuration as the chart renders it. */
export function createConfiguration(name = "classgate", overrides: Partial<RouteSettings> = {}): Configuration {
  const webhooks = chart.entries.map(({ webhook }) => webhook);
  const roles = Object.fromEntries(chart.entries.map(({ role, webhook }) => [webhook.name, role]));
  const annotations = {
    "classgate.dev/settings": JSON.stringify({ ...settings, ...overrides }),
    "classgate.dev/entries": JSON.stringify(webhooks),
    "classgate.dev/roles": JSON.stringify(roles),
  };
  return { metadata: { name, annotations }, webhooks };
}

/** Returns the entries of every entry set of `plan` at `stage`. */
export async function renderAllEntries(plan: Plan, stage: Stage): Promise<RouteEntry[]> {
  return (await Array.fromAsync(ENTRY_SETS, (entrySet) => renderEntries(plan, stage, chart, entrySet))).flat();
}
