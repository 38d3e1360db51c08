import type { KubeClient } from "@classgate/kube";
import {
  classGrants,
  classPolicies,
  classQuotas,
  describeFieldError,
  getNamespaceStatus,
  quotaLimits,
  quote,
  tenants,
  validatePolicyObject,
} from "@classgate/policy";
import { listObjects, listServedResources, withCluster } from "../cluster/cluster.ts";
import type { Installation } from "../installation.ts";
import {
  getGroupName,
  loadScanContext,
  type ScanContext,
  type ScanContextFlags,
  visitObjects,
} from "../scan/context.ts";
import { printLines, printWarning } from "../terminal/print.ts";
import { DRAFT_LABEL, type DraftObject } from "./draft-object.ts";
import { draftGrants } from "./grants.ts";
import { draftPolicies } from "./policies.ts";
import { QuotaDrafter } from "./quotas.ts";
import { RequiredClasses } from "./required-classes.ts";
import { draftTenants } from "./tenants.ts";
import { formatDraftObject } from "./yaml.ts";

export interface DraftFlags extends ScanContextFlags {
  tenants: boolean;
  quotas: boolean;
}

export async function main(flags: DraftFlags): Promise<void> {
  const objects = await withCluster(flags, (client) => createDraft(client, flags));
  printLines(["# Allows the classes in use. Once `classgate scan` finds no violation, change `warn` to `deny`."]);
  for (const object of objects) process.stdout.write(`---\n${formatDraftObject(object)}`);
}

async function createDraft(client: KubeClient, flags: DraftFlags): Promise<DraftObject[]> {
  const scanContext = await loadScanContext(
    client,
    flags,
    flags.tenants ? ({ tenantLabel }) => tenantLabel : undefined,
  );
  const { policy, installation, label, now } = scanContext;
  const namespaces = policy.listNamespaces().filter((namespace) => {
    const namespaceStatus = getNamespaceStatus(policy, namespace, now);
    if (namespaceStatus === "exempt" || namespaceStatus === "excluded") return false;
    if (namespace.closed) printWarning(`namespace ${quote(namespace.name)} is omitted: ${namespace.closed}`);
    return !namespace.closed && !(flags.tenants && getGroupName(scanContext, namespace) === null);
  });
  const requiredClasses = new RequiredClasses(scanContext, namespaces);
  const hasQuota = flags.quotas && requiredClasses.groups.length <= quotaLimits.groups;
  if (flags.quotas && !hasQuota) printWarning(`no ClassQuota is drafted for more than ${quotaLimits.groups} groups`);
  const quotaDrafter = new QuotaDrafter(scanContext);
  await visitObjects(client, scanContext, namespaces, (object) => {
    requiredClasses.add(object);
    if (hasQuota) quotaDrafter.add(object);
  });

  const kinds = requiredClasses.listKinds();
  let rules: DraftObject[];
  let besideCapsule = installation.besideCapsule;
  if (flags.tenants) {
    besideCapsule ||= await mayHaveCapsule(client, installation);
    rules = draftTenants(requiredClasses, {
      policy,
      stored: await listObjects(client, tenants),
      inAnnotation: besideCapsule,
    });
    if (label !== policy.tenantLabel)
      printWarning(`these Tenants take effect only with the chart value global.tenantLabel=${label}`);
  } else rules = draftPolicies(scanContext, kinds);
  const { grants, warnings } = draftGrants(scanContext, kinds);
  for (const warning of warnings) printWarning(warning);
  const objects = [...rules, ...grants, ...quotaDrafter.createQuotas(kinds)];
  for (const object of objects) validateDraftObject(scanContext, object, besideCapsule);
  const stale = await findStaleDraftObjects(client, objects);
  if (stale.length > 0) {
    printWarning(
      `rules from an earlier draft would remain in effect. After applying this draft, run: kubectl delete ${stale.join(" ")}`,
    );
  }
  return objects;
}

/** Returns the stored objects of earlier drafts that `objects` do not replace, as `resource/name`. */
async function findStaleDraftObjects(client: KubeClient, objects: readonly DraftObject[]): Promise<string[]> {
  const printed = new Set(objects.map(({ resource, manifest }) => `${resource}/${manifest.metadata.name}`));
  const stored = [classPolicies, classGrants, classQuotas].map(async (api) =>
    (await listObjects(client, api, DRAFT_LABEL)).map(({ metadata }) => `${api.resource}/${metadata.name}`),
  );
  return (await Promise.all(stored)).flat().filter((name) => !printed.has(name));
}

/** True if the Tenant CRD is served and Classgate is not known to be installed, so the CRD may be Capsule's. */
async function mayHaveCapsule(client: KubeClient, { enforcing, observe }: Installation): Promise<boolean> {
  if (enforcing || observe) return false;
  return (await listServedResources(client, `${tenants.group}/${tenants.versions[0]}`)).length > 0;
}

/** Throws if admission would reject `manifest`, and warns if it would relax a stored policy or quota. */
function validateDraftObject(
  { policy, now }: ScanContext,
  { resource, manifest }: DraftObject,
  besideCapsule: boolean,
): void {
  const { name } = manifest.metadata;
  const subject = `${manifest.kind} ${quote(name)}`;
  const [error] = validatePolicyObject(resource, manifest, { policy, besideCapsule, now }).errors;
  if (error) throw new Error(`${subject} is invalid: ${describeFieldError(error)}`);
  const replaced = resource === "classpolicies" ? Object.values(policy.get(resource, name)?.rules ?? {}) : [];
  const replacedQuota = resource === "classquotas" ? policy.get(resource, name) : undefined;
  if ([...replaced, replacedQuota].some((rule) => rule?.enforcement === "deny")) {
    printWarning(`${subject} exists with enforcement: deny, which applying this draft would revert to warn`);
  }
}
