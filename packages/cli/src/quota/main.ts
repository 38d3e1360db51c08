import type { KubeClient } from "@classgate/kube";
import { classQuotas, namespaces, quote } from "@classgate/policy";
import { loadPolicy } from "@classgate/policy-source";
import type { GroupDescription } from "@classgate/quota";
import { readNamespaceDescription } from "../classes/main.ts";
import { withCluster } from "../cluster/cluster.ts";
import { readInstallation } from "../cluster/webhooks.ts";
import { EXIT } from "../exit-codes.ts";
import type { ClusterFlags, InstallationFlags } from "../flags.ts";
import { type DataFormat, formatCount, printData, printLines, printWarning } from "../terminal/print.ts";
import { readGroups, sortGroups } from "./groups.ts";
import { formatGroupTable, formatQuotaGroup } from "./text.ts";

export interface QuotaFlags extends ClusterFlags, InstallationFlags {
  namespace?: string;
  group?: string;
  output: "text" | DataFormat;
}

export async function main(name: string | undefined, flags: QuotaFlags): Promise<void> {
  const candidates = await withCluster(flags, async (client) =>
    flags.namespace === undefined
      ? readAllGroups(client, name, flags)
      : ((await readNamespaceDescription(client, flags.namespace, flags)).quotas ?? []),
  );
  const groups = sortGroups(
    candidates.filter(
      (each) =>
        each.quota === (name ?? each.quota) &&
        (flags.group === undefined || [each.group, formatQuotaGroup(each)].includes(flags.group)),
    ),
  );
  const uncountedCount = groups.filter(({ state }) => state === "uncounted").length;
  if (uncountedCount > 0) {
    printWarning(`the usage of ${formatCount(uncountedCount, "group")} has not been counted: run classgate doctor`);
    process.exitCode = EXIT.undecided;
  }
  if (groups.some(({ state }) => state === "invalid")) process.exitCode = EXIT.findings;
  if (flags.output === "text")
    printLines([groups.length > 0 ? formatGroupTable(groups) : describeEmptyResult(name, flags)]);
  else printData({ groups }, flags.output);
}

async function readAllGroups(
  client: KubeClient,
  name: string | undefined,
  flags: QuotaFlags,
): Promise<GroupDescription[]> {
  const installation = await readInstallation(client, flags);
  const policy = await loadPolicy(client, { ...installation, resources: [namespaces, classQuotas] });
  if (name !== undefined && !policy.get("classquotas", name))
    throw new Error(`ClassQuota ${quote(name)} does not exist in ${client.server}`);
  return readGroups(client, policy);
}

function describeEmptyResult(name: string | undefined, { namespace, group }: QuotaFlags): string {
  const subject = name === undefined ? "No ClassQuota applies" : `ClassQuota ${quote(name)} does not apply`;
  if (namespace !== undefined) return `${subject} to namespace ${quote(namespace)}.`;
  return `${subject} to ${group === undefined ? "any namespace" : `group ${quote(group)}`}.`;
}
