import type { KubeClient } from "@classgate/kube";
import { quote } from "@classgate/policy";
import { loadPolicy } from "@classgate/policy-source";
import { describeTenantsWithCapsuleRules, findTenantsWithCapsuleRules } from "../capsule-rules.ts";
import { withCluster } from "../cluster/cluster.ts";
import { warnForbiddenClasses } from "../cluster/custom-classes.ts";
import { scanCluster } from "../cluster/scan-cluster.ts";
import { readInstallation } from "../cluster/webhooks.ts";
import { EXIT } from "../exit-codes.ts";
import type { ClusterFlags, InstallationFlags } from "../flags.ts";
import { parseFutureTime } from "../future-time.ts";
import { type PolicyFile, readPolicyFiles, selectPolicyObjects } from "../manifests/policy-objects.ts";
import { collectProblems } from "../manifests/problem.ts";
import { type DataFormat, printData, printLines, printWarning } from "../terminal/print.ts";
import { ProgressLine } from "../terminal/progress.ts";
import { computeChanges } from "./compare.ts";
import { loadProposedClasses } from "./definitions.ts";
import { type DeletionArgument, listPrunedObjects, parseDeletion, resolveDeletion } from "./deletions.ts";
import { findLoosenedQuotas, type LoosenedQuota } from "./loosened-quotas.ts";
import { findLoosening, type Loosening } from "./loosening.ts";
import { applyProposal, findAffectedNamespaces, type Proposal } from "./proposal.ts";
import { computeQuotaImpact, describeQuotaImpact, hasQuotaFindings, type QuotaImpact } from "./quotas.ts";
import {
  countWorkloads,
  describeImpact,
  describeLoosening,
  describePruning,
  ImpactAggregator,
  type WorkloadImpact,
} from "./report.ts";

export interface ImpactFlags extends ClusterFlags, InstallationFlags {
  filename?: readonly string[];
  delete?: readonly string[];
  at?: string;
  namespace?: string;
  prune: boolean;
  strict: boolean;
  output: "text" | DataFormat;
}

interface ImpactInput {
  files: readonly PolicyFile[];
  deletions: readonly DeletionArgument[];
  at: Proposal["at"];
}

interface ImpactReport extends Loosening {
  namespaces: number;
  examined: number;
  workloads: WorkloadImpact[];
  loosenedQuotas: LoosenedQuota[];
  /** Absent if the proposal affects no ClassQuota. */
  quotas?: QuotaImpact;
  /** The objects that `--prune` deletes, as KIND/NAME. Absent without that flag. */
  pruned?: string[];
  /** The Tenants whose class rules under `spec.rules` were not evaluated. Absent if there are none. */
  undecidedTenants?: string[];
}

export async function main(flags: ImpactFlags): Promise<void> {
  if (flags.prune && !flags.filename) throw new Error("--prune requires -f");
  if (!flags.filename && !flags.delete && !flags.at) throw new Error("one of -f, --delete or --at is required");
  const at = flags.at === undefined ? undefined : parseFutureTime("--at", flags.at);
  const deletions = (flags.delete ?? []).map(parseDeletion);
  const files = await collectProblems((report) => readPolicyFiles(flags.filename ?? [], report));

  const progress = new ProgressLine();
  const impact = await withCluster(flags, (client) =>
    computeImpact(client, { files, deletions, at }, flags, progress),
  ).finally(() => progress.clear());
  const { workloads, examined, namespaces, quotas, pruned = [], undecidedTenants } = impact;
  if (undecidedTenants) printWarning(describeTenantsWithCapsuleRules(undecidedTenants));
  const strictOnlyTypes = flags.strict ? (["warned", "alreadyRefused", "alreadyWarned"] as const) : [];
  const loosening = describeLoosening(impact, impact.loosenedQuotas);
  const hasFailures =
    countWorkloads(workloads, "refused", "classMissing", ...strictOnlyTypes) > 0 ||
    (quotas && hasQuotaFindings(quotas, flags.strict));
  if (hasFailures || (flags.strict && loosening.length > 0)) process.exitCode = EXIT.findings;
  else if (undecidedTenants) process.exitCode = EXIT.undecided;
  if (flags.output !== "text") return printData(impact, flags.output);
  printLines([
    ...describePruning(pruned),
    ...(quotas && namespaces === 0 ? [] : describeImpact(workloads, examined, namespaces)),
    ...(quotas ? describeQuotaImpact(quotas) : []),
    ...loosening,
  ]);
}

async function computeImpact(
  client: KubeClient,
  input: ImpactInput,
  flags: ImpactFlags,
  progress: ProgressLine,
): Promise<ImpactReport> {
  const installation = await readInstallation(client, flags);
  const live = await loadPolicy(client, { ...installation, onForbidden: warnForbiddenClasses });
  const namespaceFilter = flags.namespace;
  if (namespaceFilter !== undefined && !live.getNamespace(namespaceFilter)) {
    throw new Error(`namespace ${quote(namespaceFilter)} does not exist in ${client.server}`);
  }
  const objects = await collectProblems((report) =>
    selectPolicyObjects(input.files, report, live.list("classdefinitions")),
  );
  const pruned = flags.prune ? listPrunedObjects(live, objects) : [];
  const deletions = [...input.deletions.map((argument) => resolveDeletion(live, argument)), ...pruned];
  const proposal = { objects, deletions, at: input.at };
  const proposed = applyProposal(await loadProposedClasses(client, live, objects), proposal, installation);
  const now = Date.now();
  const comparison = {
    live: { policy: live, now },
    proposed: { policy: proposed, now: proposal.at ?? now },
    enforcing: installation.enforcing,
  };
  const namespaces = new Set(
    findAffectedNamespaces(comparison, proposal).filter((name) => name === (namespaceFilter ?? name)),
  );

  const groups = new ImpactAggregator();
  let examined = 0;
  const scan = scanCluster(client, proposed, { namespaces, jobKinds: installation.jobKinds }, progress);
  for await (const scanned of scan) {
    examined++;
    for (const [field, change] of computeChanges(comparison, scanned)) groups.add(scanned, field, change);
  }
  const quotas = await computeQuotaImpact(client, {
    live,
    proposed,
    proposedNames: new Set(objects.flatMap(({ resource, name }) => (resource === "classquotas" ? name : []))),
    namespace: namespaceFilter,
  });
  const undecidedTenants = [live, comparison.proposed.policy].flatMap((policy) =>
    findTenantsWithCapsuleRules(
      policy,
      policy.listNamespaces().filter(({ name }) => namespaces.has(name)),
    ),
  );
  return {
    namespaces: namespaces.size,
    examined,
    workloads: groups.listWorkloads(),
    ...findLoosening(comparison, namespaces),
    loosenedQuotas: findLoosenedQuotas(comparison, namespaceFilter),
    ...(quotas && { quotas }),
    ...(flags.prune && { pruned: pruned.map(({ api, name }) => `${api.kind}/${name}`) }),
    ...(undecidedTenants.length > 0 && { undecidedTenants: [...new Set(undecidedTenants)] }),
  };
}
