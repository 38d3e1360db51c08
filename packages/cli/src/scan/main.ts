import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type NamespaceEntry, type PolicyStore, quote } from "@classgate/policy";
import { describeTenantsWithCapsuleRules, findTenantsWithCapsuleRules } from "../capsule-rules.ts";
import { withCluster } from "../cluster/cluster.ts";
import { EXIT } from "../exit-codes.ts";
import { printWarning } from "../terminal/print.ts";
import { loadScanContext, type ScanContextFlags, visitObjects } from "./context.ts";
import { renderPage } from "./html/page.ts";
import { renderJson } from "./json.ts";
import { readPreemptionSummary } from "./preemptions.ts";
import { readQuotaUsage } from "./quotas.ts";
import type { ScanReport } from "./report.ts";
import { describeScan } from "./text.ts";
import { UsageAggregator } from "./usage-aggregator.ts";

export interface ScanFlags extends ScanContextFlags {
  class?: string;
  namespace?: string;
  tenant?: string;
  output: "text" | "json" | "html";
}

export function main(flags: ScanFlags): Promise<void> {
  return withCluster(flags, async (client) => {
    const scanContext = await loadScanContext(client, flags);
    const { policy } = scanContext;
    const namespaces = selectNamespaces(policy, flags);
    const aggregator = new UsageAggregator(scanContext, flags.class);
    await visitObjects(client, scanContext, namespaces, (object) => aggregator.add(object));
    const { class: classFilter, output } = flags;
    const quotas = await readQuotaUsage(client, scanContext, namespaces);
    const report: ScanReport = {
      ...aggregator.createReport(namespaces.length),
      quotas: quotas.filter(({ classNames }) => classFilter === undefined || classNames.includes(classFilter)),
      preemptions: output === "text" ? undefined : await readPreemptionSummary(client, scanContext, namespaces, flags),
    };

    if (
      classFilter &&
      report.usage.length === 0 &&
      !policy.classKinds.some(({ resource }) => policy.get(resource, classFilter))
    ) {
      printWarning(`there is no class named ${quote(classFilter)}`);
    }
    const undecidedTenants = findTenantsWithCapsuleRules(policy, namespaces);
    if (undecidedTenants.length > 0) printWarning(describeTenantsWithCapsuleRules(undecidedTenants));
    if (report.violations.length > 0) process.exitCode = EXIT.findings;
    else if (undecidedTenants.length > 0) process.exitCode = EXIT.undecided;
    const groupHeading = scanContext.label === policy.tenantLabel ? "tenant" : "group";
    const formats = {
      text: () => [`${describeScan(report, groupHeading).join("\n\n")}\n`],
      json: () => renderJson(report),
      html: () => renderPage({ scanContext, namespaces, classFilter, report }),
    };
    await pipeline(Readable.from(formats[output]()), process.stdout, { end: false });
  });
}

function selectNamespaces(policy: PolicyStore, { namespace, tenant }: ScanFlags): NamespaceEntry[] {
  if (namespace !== undefined && !policy.getNamespace(namespace)) {
    throw new Error(`namespace ${quote(namespace)} does not exist`);
  }
  const selected = policy
    .listNamespaces()
    .filter((entry) => entry.name === (namespace ?? entry.name) && entry.tenant === (tenant ?? entry.tenant));
  if (tenant !== undefined && selected.length === 0 && (namespace !== undefined || !policy.getTenant(tenant))) {
    const subject = namespace === undefined ? "no namespace has" : `namespace ${quote(namespace)} lacks`;
    throw new Error(`${subject} the label ${policy.tenantLabel}=${tenant}`);
  }
  return selected;
}
