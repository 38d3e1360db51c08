import { ignoreStatus, type KubeClient } from "@classgate/kube";
import { getUngovernedReason } from "@classgate/policy";
import { classQuotaLedgers, getLedgerName, getLedgerTotals, isCounted, type Ledger } from "@classgate/quota";
import { createCheckContext } from "../check/check.ts";
import { getObject, withCluster } from "../cluster/cluster.ts";
import { loadNamespacePolicy, type NamespacePolicy } from "../cluster/namespace-policy.ts";
import { EXIT } from "../exit-codes.ts";
import type { ClusterFlags, InstallationFlags } from "../flags.ts";
import { type FileObject, readObjects } from "../manifests/objects.ts";
import { isPolicyObject, readPolicyObjects } from "../manifests/policy-objects.ts";
import { collectProblems } from "../manifests/problem.ts";
import { type DataFormat, printData, printLines } from "../terminal/print.ts";
import { type ClassExplanation, type ExplainContext, explainClasses, getWorstResult } from "./classes.ts";
import { explainQuotas, type QuotaExplanation, type ReadQuotaTotals } from "./quotas.ts";
import { readStoredObject } from "./stored-object.ts";
import { formatExplanation } from "./text.ts";

export interface ExplainFlags extends ClusterFlags, InstallationFlags {
  filename?: readonly string[];
  policy?: readonly string[];
  namespace?: string;
  output: "text" | DataFormat;
}

export interface Explanation extends ClassExplanation {
  object: { kind: string; namespace: string; name: string };
  /** Why no Tenant or ClassPolicy applies in the namespace, as a predicate. */
  ungoverned?: string;
  observe: boolean;
  quotas: QuotaExplanation[];
}

export async function main(target: string | undefined, flags: ExplainFlags): Promise<void> {
  if ((target === undefined) === (flags.filename === undefined)) throw new Error("pass either KIND/NAME or -f");
  if (flags.policy && !flags.filename) throw new Error("--policy requires -f");
  const explanations =
    target === undefined
      ? await explainFiles(flags)
      : [await withCluster(flags, (client) => explainStored(client, target, flags))];
  const result = getWorstResult(explanations.map((explanation) => explanation.result));
  if (result === "denied") process.exitCode = EXIT.findings;
  else if (result === "undecided") process.exitCode = EXIT.undecided;
  if (flags.output === "text") printLines([explanations.map(formatExplanation).join("\n\n")]);
  else printData({ explanations }, flags.output);
}

async function explainStored(client: KubeClient, target: string, flags: ExplainFlags): Promise<Explanation> {
  const loaded = await loadNamespacePolicy(client, flags.namespace ?? client.namespace, flags);
  const fileObject = await readStoredObject(client, target, loaded);
  return explainObject(fileObject, createClusterContext(loaded, true), createTotalsReader(client));
}

async function explainFiles(flags: ExplainFlags): Promise<Explanation[]> {
  const objects = await collectProblems((report) => readObjects(flags.filename ?? [], report));
  const subjects = objects.filter((fileObject) => !isPolicyObject(fileObject));
  if (subjects.length === 0) throw new Error("the files of -f contain no object that could use a class");
  const { policy: policyPaths } = flags;
  if (policyPaths) {
    const checkContext = await collectProblems(async (report) =>
      createCheckContext(await readPolicyObjects(policyPaths, report), objects.filter(isPolicyObject), flags, report),
    );
    return Array.fromAsync(subjects, (subject) => {
      const namespace = subject.namespace || (flags.namespace ?? "default");
      const context = { ...checkContext, namespace, isComplete: false, isStored: false };
      return explainObject(subject, context, async () => undefined);
    });
  }
  return withCluster(flags, (client) => {
    const policies = new Map<string, Promise<NamespacePolicy>>();
    return Array.fromAsync(subjects, async (subject) => {
      const name = subject.namespace || (flags.namespace ?? client.namespace);
      const loaded = await policies.getOrInsertComputed(name, () => loadNamespacePolicy(client, name, flags));
      return explainObject(subject, createClusterContext(loaded, false), createTotalsReader(client));
    });
  });
}

function createClusterContext({ policy, installation, namespace }: NamespacePolicy, isStored: boolean): ExplainContext {
  return { policy, installation, namespace: namespace.name, now: Date.now(), isComplete: true, isStored };
}

function createTotalsReader(client: KubeClient): ReadQuotaTotals {
  return async (quota, group) => {
    const ledger = await getObject<Ledger>(client, classQuotaLedgers, getLedgerName(quota, group)).catch(
      ignoreStatus(403),
    );
    return ledger && isCounted(quota, ledger.spec) ? getLedgerTotals(ledger.spec) : undefined;
  };
}

async function explainObject(
  fileObject: FileObject,
  context: ExplainContext,
  readTotals: ReadQuotaTotals,
): Promise<Explanation> {
  const { policy, installation, namespace, now } = context;
  const classes = explainClasses(fileObject, context);
  const quotas = await explainQuotas(fileObject, classes.references, context, readTotals);
  const ungoverned = getUngovernedReason(policy, namespace, now);
  return {
    object: { kind: fileObject.kind, namespace, name: fileObject.name },
    ...classes,
    result: getWorstResult([classes, ...quotas].map(({ result }) => result)),
    ...(ungoverned && { ungoverned }),
    observe: installation.observe,
    quotas,
  };
}
