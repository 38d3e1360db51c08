// A member's namespace joins the Tenant that its label names, if they own it. With no label it joins the only Tenant
// they own, or else the one whose name, with a dash, is the longest prefix of the namespace's.
import { formatFieldPath, formatTruncatedList, quote, type TenantEntry } from "@classgate/policy";

export interface NamespaceViolation {
  readonly rule:
    | "noTenant"
    | "ambiguousTenant"
    | "notOwner"
    | "forceTenantPrefix"
    | "reservedName"
    | "reservedKey"
    | "grantedName"
    | "tenantLabels"
    | "tooManyNamespaces";
  readonly field: string;
  readonly message: string;
}

export interface Requester {
  readonly username: string;
  /** The Tenants that they own. */
  readonly owned: readonly TenantEntry[];
  readonly tenantLabel: string;
}

const MAX_LISTED_TENANTS = 10;
const MAX_NAME_LENGTH = 63;

/** Returns the Tenant for the namespace `name`, which has no tenant label, or the reason that there is none. */
export function chooseTenant(name: string, requester: Requester): TenantEntry | NamespaceViolation {
  const { username, owned, tenantLabel } = requester;
  const candidates = owned.length === 1 ? owned : owned.filter((tenant) => hasPrefix(name, tenant));
  const [longest] = candidates.toSorted((a, b) => b.name.length - a.name.length);
  if (longest) return longest;
  const field = getLabelField(tenantLabel);
  if (owned.length === 0) {
    const advice = "Ask an administrator to add you to a Tenant's spec.owners.";
    return { rule: "noTenant", field, message: `${quote(username)} owns no Tenant. ${advice}` };
  }
  const advice = `Choose one with the label ${tenantLabel}, or start the namespace's name with the Tenant's and a dash.`;
  return { rule: "ambiguousTenant", field, message: `${quote(username)} owns ${formatTenantNames(owned)}. ${advice}` };
}

/** Returns the prefixes of the namespace `name` that could be Tenant names. */
export function getNamePrefixes(name: string): string[] {
  return Array.from(name.slice(0, MAX_NAME_LENGTH).matchAll(/(?<=^[a-z0-9-]+)-/g), ({ index }) => name.slice(0, index));
}

/** Returns why the namespace `name` may not join `tenantName`, without disclosing whether that Tenant exists. */
export function checkMembership(
  name: string,
  tenantName: string,
  requester: Requester,
): NamespaceViolation | undefined {
  const { username, owned, tenantLabel } = requester;
  const tenant = owned.find((candidate) => candidate.name === tenantName);
  if (!tenant) {
    const problem = `${quote(username)} does not own a Tenant named ${quote(tenantName)} (label ${tenantLabel}).`;
    const message = owned.length === 0 ? problem : `${problem} Use one of: ${formatTenantNames(owned)}.`;
    return { rule: "notOwner", field: getLabelField(tenantLabel), message };
  }
  if (!tenant.forceTenantPrefix || hasPrefix(name, tenant)) return undefined;
  const message = `Namespaces of tenant ${quote(tenantName)} must have names that start with ${quote(`${tenantName}-`)}.`;
  return { rule: "forceTenantPrefix", field: "metadata.name", message };
}

/** Returns the violation of a namespace that reaches validation without the label that mutation would add. */
export function createUnlabelledViolation(tenant: TenantEntry, tenantLabel: string): NamespaceViolation {
  const message = `This namespace is in no Tenant. Give it the label ${tenantLabel}=${tenant.name}.`;
  return { rule: "noTenant", field: getLabelField(tenantLabel), message };
}

function hasPrefix(name: string, tenant: TenantEntry): boolean {
  return name.startsWith(`${tenant.name}-`);
}

function getLabelField(tenantLabel: string): string {
  return formatFieldPath(["metadata", "labels", tenantLabel]);
}

function formatTenantNames(tenants: readonly TenantEntry[]): string {
  return formatTruncatedList(
    tenants.map(({ name }) => name),
    MAX_LISTED_TENANTS,
  );
}
