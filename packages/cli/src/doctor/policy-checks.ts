import {
  classPolicies,
  EXEMPT_LABEL,
  getNamespaceStatus,
  listDefaultNames,
  quote,
  REPLACED_BY_ANNOTATION,
  tenants,
} from "@classgate/policy";
import { formatCount, formatNames } from "../terminal/print.ts";
import { type ClusterState, type Diagnosis, defaultToOk } from "./diagnosis.ts";

/** Kubernetes creates these namespaces, and runs no workloads in them. */
const EMPTY_SYSTEM_NAMESPACES = ["kube-public", "kube-node-lease"];

/** `forbiddenResources` are the kinds whose classes the user may not list. */
export function checkDefaults(
  { policy, installation }: ClusterState,
  forbiddenResources: ReadonlySet<string>,
): Diagnosis[] {
  const sources = [tenants, classPolicies].flatMap((api) =>
    policy
      .list(api.resource)
      .map(({ name, rules }) => ({ name: api === tenants ? name : `${api.kind}/${name}`, rules })),
  );
  const diagnoses = policy.classKinds.flatMap((kind) => {
    const sourcesByClass = new Map<string, string[]>();
    const enforcedDefaults = new Set<string>();
    for (const source of kind.nameOnly || forbiddenResources.has(kind.resource) ? [] : sources) {
      const rule = source.rules[kind.resource];
      for (const name of new Set(rule && listDefaultNames(rule))) {
        if (policy.get(kind.resource, name) !== undefined) continue;
        sourcesByClass.getOrInsert(name, []).push(source.name);
        if (rule?.enforcement === "deny" && installation.enforcing) enforcedDefaults.add(name);
      }
    }
    const describeEffect = (name: string): string => {
      if (!kind.derivedFields) return "reference a class that no controller serves";
      return enforcedDefaults.has(name) ? "are denied" : "get no default, and will be denied once the rule is enforced";
    };
    return Array.from(
      sourcesByClass,
      ([name, names]): Diagnosis => ({
        check: "defaults",
        status: "error",
        message: `${kind.kind} ${quote(name)} does not exist, but is a default of ${formatNames(names)}. Objects that need it ${describeEffect(name)}.`,
        advice: `Create the ${kind.kind}, or choose another default.`,
        names,
      }),
    );
  });
  return defaultToOk(diagnoses, "defaults", "Every default class exists.");
}

/** Reports retired classes whose successor does not exist, since admission warnings recommend it. */
export function checkSuccessors({ policy }: ClusterState): Diagnosis[] {
  return policy.classKinds.flatMap(({ kind, resource }) =>
    policy.listClasses(resource).flatMap(({ name, replacedBy }): Diagnosis[] => {
      if (replacedBy === undefined || policy.get(resource, replacedBy)) return [];
      const message = `${kind} ${quote(name)} is retired in favour of ${quote(replacedBy)}, which does not exist.`;
      const advice = `Create that ${kind}, or correct the annotation ${REPLACED_BY_ANNOTATION}.`;
      return [{ check: "successors", status: "warning", message, advice, names: [name] }];
    }),
  );
}

export function checkNamespaces({ policy, installation, now }: ClusterState): Diagnosis[] {
  const check = "namespaces";
  const { tenantLabel } = installation;
  const namespacesByMissingTenant = new Map<string, string[]>();
  const namespacesByStatus = new Map<string, string[]>();
  for (const namespace of policy.listNamespaces()) {
    const { name, tenant } = namespace;
    const namespaceStatus = getNamespaceStatus(policy, namespace, now);
    if (namespaceStatus === "tenantMissing") namespacesByMissingTenant.getOrInsert(tenant ?? "", []).push(name);
    else if (namespaceStatus === "governed" || !EMPTY_SYSTEM_NAMESPACES.includes(name))
      namespacesByStatus.getOrInsert(namespaceStatus, []).push(name);
  }
  const diagnoses = Array.from(
    namespacesByMissingTenant,
    ([tenant, names]): Diagnosis => ({
      check,
      status: "error",
      message: `Tenant ${quote(tenant)} does not exist, so governed objects ${installation.enforcing ? "are" : "will be"} denied in its namespaces: ${formatNames(names)}.`,
      advice: `Create the Tenant, or correct the label ${tenantLabel}.`,
      names,
    }),
  );
  for (const { name, closed } of policy.listNamespaces()) {
    if (closed === undefined) continue;
    const advice = "Nothing that a rule covers can be created there until it is within the limit.";
    diagnoses.push({ check, status: "error", message: `${closed}.`, advice, names: [name] });
  }
  for (const [namespaceStatus, cause, advice] of [
    [
      "unselected",
      "with no tenant label and no ClassPolicy",
      `Run kubectl label namespace NAME ${tenantLabel}=TENANT, add a ClassPolicy, or list the platform's own in global.excludedNamespaces.`,
    ],
    ["exempt", "exempt", `To end the exemption, run kubectl label namespace NAME ${EXEMPT_LABEL}-`],
  ] as const) {
    const names = namespacesByStatus.get(namespaceStatus) ?? [];
    const message = `Ungoverned, so any class is allowed: ${formatCount(names.length, "namespace")} (${cause}): ${formatNames(names)}.`;
    if (names.length > 0) diagnoses.push({ check, status: "warning", message, advice, names });
  }
  if (diagnoses.length > 0) return diagnoses;
  const names = (namespacesByStatus.get("governed") ?? []).sort();
  const message = `${formatCount(names.length, "namespace")}, all governed${names.length > 0 ? `: ${formatNames(names)}` : ""}.`;
  return [{ check, status: "ok", message, names }];
}
