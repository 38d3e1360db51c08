import type { KubeClient } from "@classgate/kube";
import {
  classDefinitions,
  classGrants,
  classPolicies,
  classQuotas,
  escapeUnprintable,
  quote,
  tenants,
} from "@classgate/policy";
import { loadPolicy } from "@classgate/policy-source";
import { listObjects, withCluster } from "../cluster/cluster.ts";
import { getInstallationNamespace, listWebhooks } from "../cluster/webhooks.ts";
import { EXIT } from "../exit-codes.ts";
import type { ClusterFlags, InstallationFlags } from "../flags.ts";
import { DEFAULT_INSTALLATION, parseInstallation } from "../installation.ts";
import { getColours } from "../terminal/colour.ts";
import { type DataFormat, formatCount, printData, printLines } from "../terminal/print.ts";
import { checkCapsuleCompatibility } from "./capsule.ts";
import { checkLabelGuard, checkStaleConfiguration, checkWebhooks } from "./configuration.ts";
import { checkDefinitions } from "./definitions.ts";
import type { Diagnosis } from "./diagnosis.ts";
import { diagnoseForbidden } from "./diagnosis.ts";
import { checkJobKinds } from "./job-kinds.ts";
import { checkDefaults, checkNamespaces, checkSuccessors } from "./policy-checks.ts";
import { checkConnection, checkDenial } from "./probes.ts";
import { checkQuotaUsage } from "./quotas.ts";
import { checkReferencePaths } from "./reference-paths.ts";
import { checkRoutes } from "./routes.ts";
import { checkRuleObjects } from "./rule-objects.ts";
import { checkSelectors } from "./selectors.ts";

export interface DoctorFlags extends ClusterFlags, InstallationFlags {
  namespace?: string;
  output: "text" | DataFormat;
}

export async function main(flags: DoctorFlags): Promise<void> {
  const findings = await withCluster(flags, (client) => runChecks(client, flags));
  const countByStatus = (expected: Diagnosis["status"]): number =>
    findings.filter(({ status }) => status === expected).length;
  if (countByStatus("error") > 0) process.exitCode = EXIT.findings;
  else if (countByStatus("unknown") > 0) process.exitCode = EXIT.undecided;
  if (flags.output !== "text") return printData({ findings }, flags.output);

  const unknown =
    countByStatus("unknown") > 0 ? `, ${formatCount(countByStatus("unknown"), "check")} could not run` : "";
  const summary = `${formatCount(countByStatus("error"), "error")}, ${formatCount(countByStatus("warning"), "warning")}${unknown}.`;
  printLines([...findings.flatMap(formatDiagnosis), "", summary]);
}

async function runChecks(
  client: KubeClient,
  { namespace: probeNamespace, tenantLabel }: DoctorFlags,
): Promise<Diagnosis[]> {
  const [[mutating, staleMutating], [validating, staleValidating]] = await Promise.all([
    listWebhooks(client, "mutating"),
    listWebhooks(client, "validating"),
  ]);
  const recorded = parseInstallation(validating ?? mutating) ?? DEFAULT_INSTALLATION;
  const installation = { ...recorded, ...(tenantLabel && { tenantLabel }) };
  const webhooks = checkWebhooks({ mutating, validating }, installation, Date.now());
  if (validating === undefined && mutating === undefined) return webhooks;

  const outages: Diagnosis[] = [];
  const forbiddenResources = new Set<string>();
  const [policy, storedTenants, storedPolicies, storedGrants, storedQuotas, storedDefinitions] = await Promise.all([
    loadPolicy(client, {
      ...installation,
      onOutage: (resource, reason) => outages.push(diagnoseListFailure(resource, reason)),
      onForbidden: (resource) => forbiddenResources.add(resource),
    }),
    listObjects(client, tenants),
    listObjects(client, classPolicies),
    listObjects(client, classGrants),
    listObjects(client, classQuotas),
    listObjects(client, classDefinitions),
  ]);
  const state = { policy, installation, now: Date.now() };
  const namespaces = policy.listNamespaces().filter(({ name }) => name === (probeNamespace ?? name));
  if (namespaces.length === 0)
    throw new Error(`namespace ${quote(probeNamespace ?? "")} does not exist in ${client.server}`);
  const installationNamespace = getInstallationNamespace(validating ?? mutating);
  const target = { client, installation, installationNamespace };
  return [
    ...checkStaleConfiguration("mutating", mutating, staleMutating),
    ...checkStaleConfiguration("validating", validating, staleValidating),
    ...webhooks,
    ...checkSelectors(
      [mutating, validating].filter((each) => each !== undefined),
      policy,
    ),
    ...(await checkRoutes(client, installationNamespace, state)),
    ...(await Promise.all([
      checkLabelGuard(client, state).catch((error) =>
        diagnoseForbidden("label-guard", error, "read ValidatingAdmissionPolicies and their bindings"),
      ),
      checkConnection(target),
      checkDenial(target, policy, namespaces),
    ])),
    ...checkRuleObjects(state, tenants, storedTenants),
    ...checkRuleObjects(state, classPolicies, storedPolicies),
    ...checkRuleObjects(state, classGrants, storedGrants),
    ...checkRuleObjects(state, classQuotas, storedQuotas),
    ...(await checkQuotaUsage(client, installationNamespace, state)),
    ...checkDefinitions(state, storedDefinitions),
    ...(await checkReferencePaths(client, state)),
    ...checkCapsuleCompatibility(state, storedTenants),
    ...(outages.length > 0 ? outages : checkDefaults(state, forbiddenResources)),
    ...checkSuccessors(state),
    ...checkNamespaces(state),
    ...(await checkJobKinds(client, state)),
  ];
}

function diagnoseListFailure(resource: string, reason: string): Diagnosis {
  const advice = `Run doctor as a user with RBAC permission to list them. If the API is unavailable, repair it: until then no rule allows ${resource}.`;
  return { check: "defaults", status: "unknown", message: `Cannot list ${resource}: ${reason}`, advice };
}

function formatDiagnosis({ check, status, message, advice }: Diagnosis): string[] {
  const { green, yellow, red, magenta, dim } = getColours();
  const colorize = { ok: green, warning: yellow, error: red, unknown: magenta }[status];
  const line = `${colorize(status.padEnd(9))}${check.padEnd(13)}${escapeUnprintable(message)}`;
  return advice === undefined ? [line] : [line, `${" ".repeat(22)}${dim("->")} ${escapeUnprintable(advice)}`];
}
