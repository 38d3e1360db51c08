// Admission policies that let only label editors change the labels that ClassPolicies select on. The chart's bindings
// decide whether each policy denies or warns.
import { allOf, anyOf, isIn, not, toLiteral } from "@classgate/cel";
import { classPolicies, listGuardedLabels, type PolicyStore, tenants } from "@classgate/policy";
import type { RouteSettings } from "./chart-input.ts";

/**
 * `deny` guards the labels of policies with a block under `deny`. `warn` guards the other labels, and also warns a
 * label editor who removes a label of either level. Each policy has a binding of the same name.
 */
export const GUARD_NAMES = { deny: "classgate-selected-labels", warn: "classgate-selected-labels-warn" } as const;

/** A key has up to 317 characters, and an expression up to 100,000. */
const KEYS_PER_EXPRESSION = 256;
const TENANT_LABEL_BYTES_PER_EXPRESSION = 64 * 1024;
/** Keeps the policy under etcd's limit for an object. Beyond it, only a label editor can set a Tenant's labels. */
const MAX_TENANT_LABEL_EXPRESSIONS = 8;

const mayUpdate = (group: string, resource: string): string =>
  `authorizer.group(${toLiteral(group)}).resource(${toLiteral(resource)}).check("update").allowed()`;

const CHANGE_MESSAGE =
  "Only someone who may update Tenants or ClassPolicies, or is in global.labelEditors, can set, change or remove a " +
  "label that a ClassPolicy, ClassGrant or ClassQuota reads: ";
const REMOVAL_MESSAGE =
  " loses labels that a ClassPolicy, ClassGrant or ClassQuota reads, so its class rules can change: ";

/** Returns the spec of a ValidatingAdmissionPolicy, or undefined if `level` has no label to check. */
export function createLabelGuard(
  policy: PolicyStore,
  settings: RouteSettings,
  level: keyof typeof GUARD_NAMES,
): object | undefined {
  const labels = listGuardedLabels(policy);
  const levelLabels = labels.filter(({ enforcement }) => enforcement === level);
  const tenantLabels = createTenantLabelVariables(policy, levelLabels);
  // The tenant label has its own guard, and the webhook checks that a member owns that Tenant.
  const triple = `variables.labels[?${toLiteral(settings.tenantLabel)}].orValue("") + " " + k + " " + variables.labels[k]`;
  const isSetByTenant = allOf([
    "oldObject == null",
    anyOf(tenantLabels.map(({ name }) => `(${triple}) in variables.${name}`)),
  ]);
  const isChanged = allOf(["variables.labels[?k] != variables.old[?k]", not(isSetByTenant)]);
  const changed = createFilterVariables("changed", levelLabels, isChanged);
  const removed =
    level === "warn" ? createFilterVariables("removed", labels, "k in variables.old && !(k in variables.labels)") : [];
  if (changed.length + removed.length === 0) return undefined;
  const { users, groups } = settings.labelEditors;
  const isEditor = anyOf([
    isIn("request.userInfo.username", users),
    `request.userInfo.?groups.orValue([]).exists(g, ${isIn("g", groups)})`,
    mayUpdate(tenants.group, tenants.resource),
    mayUpdate(classPolicies.group, classPolicies.resource),
  ]);
  return {
    failurePolicy: "Fail",
    matchConstraints: {
      matchPolicy: "Equivalent",
      namespaceSelector: {},
      objectSelector: {},
      resourceRules: [
        {
          apiGroups: [""],
          apiVersions: ["v1"],
          operations: ["CREATE", "UPDATE"],
          // Labels can be changed through both subresources too.
          resources: ["namespaces", "namespaces/status", "namespaces/finalize"],
          scope: "*",
        },
      ],
    },
    variables: [
      { name: "labels", expression: "object.metadata.?labels.orValue({})" },
      { name: "old", expression: "oldObject == null ? {} : oldObject.metadata.?labels.orValue({})" },
      { name: "isEditor", expression: isEditor },
      ...tenantLabels,
      ...changed,
      ...removed,
    ],
    validations: [
      ...changed.map(({ name }) => ({
        expression: `size(variables.${name}) == 0 || variables.isEditor`,
        reason: "Forbidden",
        messageExpression: `${toLiteral(CHANGE_MESSAGE)} + variables.${name}[0]`,
      })),
      ...removed.map(({ name }) => ({
        expression: `size(variables.${name}) == 0 || !variables.isEditor`,
        messageExpression: `"Namespace " + object.metadata.name + ${toLiteral(REMOVAL_MESSAGE)} + variables.${name}.join(", ")`,
        // The API server uses this if the list makes the message longer than 5 KiB.
        message:
          "The namespace loses labels that a ClassPolicy, ClassGrant or ClassQuota reads, so its class rules can change.",
      })),
    ],
  };
}

/** Returns CEL variables that together list "TENANT KEY VALUE" for each of `labels` that a Tenant sets on new namespaces. */
function createTenantLabelVariables(
  policy: PolicyStore,
  labels: readonly { key: string }[],
): { name: string; expression: string }[] {
  const keys = new Set(labels.map(({ key }) => key));
  const triples = policy
    .listTenants()
    .flatMap(({ name, namespaceLabels }) =>
      Object.entries(namespaceLabels ?? {}).flatMap(([key, value]) => (keys.has(key) ? `${name} ${key} ${value}` : [])),
    );
  let bytes = 0;
  const chunks = Map.groupBy(triples.sort(), (triple) => {
    bytes += triple.length + '"", '.length;
    return Math.floor(bytes / TENANT_LABEL_BYTES_PER_EXPRESSION);
  });
  return [...chunks.values()]
    .slice(0, MAX_TENANT_LABEL_EXPRESSIONS)
    .map((chunk, index) => ({ name: `tenantLabels${index}`, expression: toLiteral(chunk) }));
}

/** Returns CEL variables that together list the keys `k` of `labels` for which `predicate` is true. */
function createFilterVariables(
  prefix: string,
  labels: readonly { key: string }[],
  predicate: string,
): { name: string; expression: string }[] {
  return Array.from({ length: Math.ceil(labels.length / KEYS_PER_EXPRESSION) }, (_, index) => {
    const keys = labels.slice(index * KEYS_PER_EXPRESSION, (index + 1) * KEYS_PER_EXPRESSION).map(({ key }) => key);
    return { name: `${prefix}${index}`, expression: `${toLiteral(keys)}.filter(k, ${predicate})` };
  });
}
