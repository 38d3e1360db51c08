// The objects of `ruleResources`: whether each is valid and Ready, and whether it has any effect.
import type { KubeObject, k8s } from "@classgate/kube";
import { describeFieldError, GRANT_NOTICE_MS, getNamespaceScope, quote, type ruleResources } from "@classgate/policy";
import { getDeploymentName } from "../installation.ts";
import { formatCount, formatNames } from "../terminal/print.ts";
import { type ClusterState, type Diagnosis, defaultToOk } from "./diagnosis.ts";

export type StoredRuleObject = KubeObject<{ status?: { conditions?: k8s.V1Condition[] } }>;

type RuleResource = (typeof ruleResources)[number];

const MESSAGES_BY_RESOURCE = {
  tenants: { check: "tenants", plural: "Tenants", ifInvalid: "An invalid rule allows nothing of its kind." },
  classpolicies: {
    check: "policies",
    plural: "ClassPolicies",
    ifInvalid:
      "An invalid rule allows nothing of its kind. An invalid selector term matches every namespace, and the policy then sets no default.",
  },
  classgrants: { check: "grants", plural: "ClassGrants", ifInvalid: "An invalid grant grants nothing." },
  classquotas: { check: "quotas", plural: "ClassQuotas", ifInvalid: "Nothing fits an invalid quota." },
  classdefinitions: {
    check: "definitions",
    plural: "ClassDefinitions",
    ifInvalid: "Blocks of its kind allow nothing.",
  },
} as const;

export function checkRuleObjects(
  state: ClusterState,
  api: RuleResource,
  objects: readonly StoredRuleObject[],
): Diagnosis[] {
  const { check, plural } = MESSAGES_BY_RESOURCE[api.resource];
  const diagnoses = [
    ...checkReady(state, api, objects),
    ...(api.resource === "classpolicies" ? checkUnusedPolicies(state) : []),
    ...(api.resource === "classgrants" ? checkExpiries(state) : []),
  ];
  return defaultToOk(diagnoses, check, `${formatCount(objects.length, api.kind, plural)}, with no errors.`);
}

function checkReady(
  { policy, installation, now }: ClusterState,
  { resource, kind }: RuleResource,
  objects: readonly StoredRuleObject[],
): Diagnosis[] {
  const { check, plural, ifInvalid } = MESSAGES_BY_RESOURCE[resource];
  const diagnoses: Diagnosis[] = [];
  const unreported: string[] = [];
  for (const { metadata, status } of objects) {
    const { name, generation } = metadata;
    const entry = policy.get(resource, name);
    const target = `${kind.toLowerCase()} ${name}`;
    const ready = status?.conditions?.find(({ type }) => type === "Ready");
    const isCurrent = ready !== undefined && (ready.observedGeneration ?? generation) === generation;
    const hasExpired = entry && "expires" in entry && Number(entry.expires) <= now;
    if (entry?.problems.length) {
      const message = `${kind} ${quote(name)} is not Ready, since it is invalid: ${entry.problems.map(describeFieldError).join("; ")}`;
      diagnoses.push({ check, status: "error", message, advice: `${ifInvalid} Correct it: kubectl edit ${target}` });
    } else if (isCurrent && ready.status !== "True" && !hasExpired) {
      const message = `${kind} ${quote(name)} is not Ready: ${ready.message}`;
      diagnoses.push({
        check,
        status: "error",
        message,
        advice: `Fix the cause; for details: kubectl describe ${target}`,
      });
    } else if (!isCurrent && !(installation.besideCapsule && resource === "tenants")) unreported.push(name);
  }
  if (unreported.length > 0) {
    const message = `No up-to-date Ready condition on ${formatCount(unreported.length, kind, plural)}: ${formatNames(unreported)}.`;
    const services = new Set(["tenancy", "routes"].map((service) => getDeploymentName(service, installation)));
    const advice = `Unless they were just applied, read the log of ${[...services].join(" and ")}.`;
    diagnoses.push({ check, status: "warning", message, advice, names: unreported });
  }
  return diagnoses;
}

function checkUnusedPolicies({ policy, now }: ClusterState): Diagnosis[] {
  const unusedPolicies = new Set(policy.list("classpolicies").filter(({ problems }) => problems.length === 0));
  for (const namespace of policy.listNamespaces()) {
    if (unusedPolicies.size === 0) break;
    for (const selecting of getNamespaceScope(policy, namespace, now).policies) unusedPolicies.delete(selecting);
  }
  const names = Array.from(unusedPolicies, ({ name }) => name);
  if (names.length === 0) return [];
  const message = `No namespace is selected by ${formatNames(names)}.`;
  const advice = "Compare the selectors with the labels: kubectl get namespaces --show-labels";
  return [{ check: "policies", status: "warning", message, advice, names }];
}

function checkExpiries({ policy, now }: ClusterState): Diagnosis[] {
  const periods = [
    [Number.NEGATIVE_INFINITY, now, "Expired", "Delete or renew each."],
    [now, now + GRANT_NOTICE_MS, "Expiring within 7 days", "See what depends on them: classgate impact --at 7d"],
  ] as const;
  return periods.flatMap(([from, to, label, advice]): Diagnosis[] => {
    const names = policy
      .list("classgrants")
      .flatMap(({ name, expires }) => (expires !== undefined && from < expires && expires <= to ? [name] : []));
    const message = `${label}: ${formatNames(names)}.`;
    return names.length > 0 ? [{ check: "grants", status: "warning", message, advice, names }] : [];
  });
}
