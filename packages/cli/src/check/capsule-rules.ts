import { classKinds, findCapsuleRules, PolicyStore, splitFieldPath, tenants, toEntry } from "@classgate/policy";
import { describeCapsuleRules } from "../capsule-rules.ts";
import type { FileObject } from "../manifests/objects.ts";
import { evaluateFileObject } from "./evaluate.ts";
import { type CheckFinding, getObjectIdentity } from "./findings.ts";
import type { CheckContext } from "./object-checker.ts";

/** Returns an undecided finding for each class field of `fileObject` that a rule under its Tenant's `spec.rules` covers. */
export function getCapsuleFindings(
  fileObject: FileObject,
  context: Omit<CheckContext, "missingClasses">,
): CheckFinding[] {
  const { policy, installation, now } = context;
  const namespace = policy.getNamespace(fileObject.namespace || (context.namespace ?? "default"));
  const rules = namespace ? findCapsuleRules(policy, namespace) : [];
  if (!namespace?.tenant || rules.length === 0) return [];
  const { name, tenant } = namespace;

  // A class field is reported only where a block covers it, so the object is evaluated under blocks that allow nothing.
  // The namespace has no labels there, because Classgate's exemptions do not apply to Capsule.
  const denyAllPolicy = new PolicyStore({ tenantLabel: policy.tenantLabel });
  const blocks = rules.flatMap(({ resources }) => resources.map((resource) => [resource, { enforcement: "deny" }]));
  const entry = toEntry(tenants.resource, { metadata: { name: tenant } }, policy.tenantLabel);
  denyAllPolicy.set(tenants.resource, tenant, { ...entry, rules: Object.fromEntries(blocks) });
  denyAllPolicy.set("namespaces", name, { name, tenant, labels: {} });
  const result = evaluateFileObject(denyAllPolicy, fileObject, {
    namespace: name,
    jobKinds: installation.jobKinds,
    now,
  });

  return (result?.findings ?? []).flatMap(({ field, classKind, requested }): CheckFinding[] => {
    const kind = classKinds.find((each) => each.kind === classKind);
    if (field === null || kind === undefined) return [];
    const fields = rules.filter(({ resources }) => resources.includes(kind.resource)).map((rule) => rule.field);
    return [
      {
        type: "undecided",
        ...fileObject.getLocation(splitFieldPath(field)),
        object: getObjectIdentity(fileObject, name),
        tenant,
        field,
        classKind: kind.kind,
        className: requested ?? undefined,
        rule: "capsuleRules",
        message: `${describeCapsuleRules(tenant, kind.kind, fields)} (${field}).`,
      },
    ];
  });
}
