// Members cannot take a system namespace's name, or set the labels and annotations that operators confine them with.
import {
  asObject,
  asString,
  formatFieldPath,
  type JsonObject,
  NAME_LABEL,
  type PolicyStore,
  quote,
  toTerms,
} from "@classgate/policy";
import { tenantLimits } from "@classgate/policy-source";
import type { NamespaceViolation } from "./membership.ts";

export interface Reservations {
  /** In these, `*` stands for any text. */
  readonly reservedKeys: readonly string[];
  readonly excludedNamespaces: readonly string[];
  readonly tenantLabel: string;
}

/** Returns a function that finds what is reserved in a new namespace's metadata. */
export function createReservationCheck(
  options: Reservations,
): (metadata: JsonObject) => NamespaceViolation | undefined {
  const { reservedKeys, excludedNamespaces, tenantLabel } = options;
  const patterns = reservedKeys.map((key) => new RegExp(`^${key.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*")}$`));
  // Classgate and Kubernetes add these labels, so a pattern that covered them would deny every namespace.
  const added = [tenantLabel, NAME_LABEL];

  return (metadata) => {
    const name = asString(metadata.name);
    if (name.startsWith("kube-") || excludedNamespaces.includes(name)) {
      return { rule: "reservedName", field: "metadata.name", message: `The name ${quote(name)} is reserved.` };
    }
    for (const kind of ["label", "annotation"]) {
      const key = Object.keys(asObject(metadata[`${kind}s`])).find(
        (key) => !(kind === "label" && added.includes(key)) && patterns.some((pattern) => pattern.test(key)),
      );
      if (key === undefined) continue;
      const message = `The ${kind} ${quote(key)} is reserved: leave it out, or ask an administrator to set it.`;
      return { rule: "reservedKey", field: formatFieldPath(["metadata", `${kind}s`, key]), message };
    }
    return undefined;
  };
}

/** Returns a violation if `name` has a grant that is not for `tenantName`. An expired grant counts, since it can be extended. */
export function checkGrantedName(
  policy: PolicyStore,
  name: string,
  tenantName: string,
): NamespaceViolation | undefined {
  const isForOthers = policy.list("classgrants").some(({ namespaces = [], namespaceSelector, tenants }) => {
    const nameTerms = toTerms(namespaceSelector).filter(({ key, operator }) => key === NAME_LABEL && operator === "In");
    const isNamed = namespaces.includes(name) || nameTerms.some(({ values }) => values?.includes(name));
    return isNamed && !tenants?.includes(tenantName);
  });
  if (!isForOthers) return undefined;
  const message = `The name ${quote(name)} is reserved by a ClassGrant. Choose another, or ask an administrator to create it.`;
  return { rule: "grantedName", field: "metadata.name", message };
}

/** Returns a violation if `tenantName` is at its limit, because a further namespace would be deny-all from its creation. */
export function checkNamespaceLimit(policy: PolicyStore, tenantName: string): NamespaceViolation | undefined {
  if (policy.getTenantNamespaces(tenantName).size < tenantLimits.namespaces) return undefined;
  const message = `Tenant ${quote(tenantName)} has ${tenantLimits.namespaces} namespaces, which is the limit. Delete one first.`;
  return { rule: "tooManyNamespaces", field: "metadata.name", message };
}
