import { getMissingDefinitionWarnings } from "../class-definition/usage.ts";
import { getCoveredGrantWarnings } from "../class-quota/grant-warnings.ts";
import { getUsedClassKinds } from "../decide/resource-layout.ts";
import type { FieldError } from "../fields/error.ts";
import { getGuardNotices } from "../guarded-labels.ts";
import { asObject } from "../json.ts";
import { pods } from "../kinds/api-resources.ts";
import { listDocumentKinds } from "../kinds/custom.ts";
import { getBlockPath } from "../kinds/kind.ts";
import type { PolicyStore } from "../policy-store.ts";
import type { ClassGrantEntry } from "../resources/class-grant.ts";
import { toEntry } from "../resources/table.ts";
import { getUnicodeErrors } from "../rules/unicode.ts";
import type { ValidationWarning } from "../rules/validation.ts";
import { getMissingClassWarnings } from "../rules/warnings.ts";
import { listSelectorKeys } from "../selector-index.ts";
import { quote } from "../text.ts";
import { parseClassGrant } from "./parse.ts";
import { getGrantDependencyWarnings } from "./webhook-dependencies.ts";

/** Returns the errors of the ClassGrant `object`, and a warning for each part that has no effect. */
export function validateClassGrant(
  object: unknown,
  policy: PolicyStore,
  now: number,
): { errors: FieldError[]; warnings: ValidationWarning[] } {
  const grant = toEntry("classgrants", object, policy.tenantLabel);
  // An entry keeps only the first few errors.
  const errors = grant.problems.length > 0 ? parseClassGrant(object).errors : [];
  for (const kind of listDocumentKinds(asObject(asObject(object).spec)))
    errors.push(...getUnicodeErrors(grant.classes[kind.resource] ?? [], ["spec", ...getBlockPath(kind)]));
  if (errors.length > 0) return { errors, warnings: [] };
  const isExpired = grant.expires !== undefined && grant.expires <= now;
  const warnings = [
    ...(isExpired ? [{ text: "spec.expires is in the past, so it grants nothing" }] : []),
    ...getGrantDependencyWarnings(policy, grant),
    ...getCoveredGrantWarnings(policy, policy.list("classquotas"), [grant]),
    ...getScopeWarnings(policy, grant),
    ...getGuardNotices(policy, listSelectorKeys(grant.namespaceSelector), "spec.namespaceSelector: "),
    ...getMissingDefinitionWarnings(policy, grant),
    ...getClassWarnings(policy, grant),
  ];
  return { errors, warnings };
}

function getScopeWarnings(policy: PolicyStore, { namespaces = [], tenants }: ClassGrantEntry): ValidationWarning[] {
  const tenantWarnings = (tenants ?? [])
    .filter((name) => !policy.getTenant(name))
    .map(
      (name): ValidationWarning => ({
        text: `spec.tenants: Tenant ${quote(name)} does not exist`,
        missing: { tenant: name },
      }),
    );
  const namespaceWarnings = namespaces.flatMap((name): ValidationWarning[] => {
    const namespace = policy.getNamespace(name);
    const prefix = `spec.namespaces: namespace ${quote(name)}`;
    if (namespace === undefined) return [{ text: `${prefix} does not exist`, missing: { namespace: name } }];
    if (tenants === undefined || tenants.includes(namespace.tenant ?? "")) return [];
    return [{ text: `${prefix} belongs to none of spec.tenants, and both must match`, missing: { namespace: name } }];
  });
  return [...tenantWarnings, ...namespaceWarnings];
}

function getClassWarnings(policy: PolicyStore, { classes, serviceAccounts }: ClassGrantEntry): ValidationWarning[] {
  const podKinds = getUsedClassKinds(pods, [pods], policy.classKinds);
  return policy.classKinds.flatMap((kind) => {
    const names = classes[kind.resource];
    if (names === undefined) return [];
    const missing = getMissingClassWarnings(kind, policy.getClassList(kind.resource), names, [
      "spec",
      ...getBlockPath(kind),
    ]);
    if (serviceAccounts === undefined || podKinds.some(({ resource }) => resource === kind.resource)) return missing;
    return [
      { text: `spec.${kind.key} has no effect beside spec.serviceAccounts, since only pods run as an account` },
      ...missing,
    ];
  });
}
