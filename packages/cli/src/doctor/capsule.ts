import type { KubeObject } from "@classgate/kube";
import { getUnenforcedFieldErrors, type PolicyStore, quote } from "@classgate/policy";
import { describeTenantsWithCapsuleRules } from "../capsule-rules.ts";
import { formatCount, formatNames } from "../terminal/print.ts";
import type { ClusterState, Diagnosis } from "./diagnosis.ts";

const check = "capsule";

/** Reports Capsule's ownerReferences and unenforced fields or, beside Capsule, the class rules that only it evaluates. */
export function checkCapsuleCompatibility(
  { policy, installation }: ClusterState,
  tenants: readonly KubeObject[],
): Diagnosis[] {
  if (installation.besideCapsule) return checkCapsuleRules(policy);
  const diagnoses: Diagnosis[] = [];
  const names = policy.listNamespaces().flatMap(({ name, ownedBy }) => (ownedBy ? [name] : []));
  if (names.length > 0) {
    diagnoses.push({
      check,
      status: "warning",
      message: `An ownerReference to a Tenant is set on ${formatCount(names.length, "namespace")}, so deleting the Tenant would cascade to: ${formatNames(names)}.`,
      advice: "Remove the Tenant from metadata.ownerReferences: kubectl edit namespace NAME",
      names,
    });
  }
  for (const tenant of tenants) {
    const { name } = tenant.metadata;
    const fields = getUnenforcedFieldErrors(tenant).map(({ field }) => field);
    if (fields.length === 0) continue;
    diagnoses.push({
      check,
      status: "warning",
      message: `Tenant ${quote(name)} has Capsule fields that are not enforced: ${formatNames(fields)}.`,
      advice: `Enforce them by other means, and remove them: kubectl edit tenant ${name}`,
      names: [name],
    });
  }
  return diagnoses;
}

function checkCapsuleRules(policy: PolicyStore): Diagnosis[] {
  const names = policy
    .listTenants()
    .flatMap(({ name, capsuleRules }) => (capsuleRules ? [name] : []))
    .sort();
  if (names.length === 0) return [];
  const advice = "Translate them to blocks, as docs/capsule.md shows. Nothing enforces them once Capsule is removed.";
  return [{ check, status: "warning", message: describeTenantsWithCapsuleRules(names), advice, names }];
}
