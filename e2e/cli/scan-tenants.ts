// Fixtures for a cluster whose Tenants no Classgate process governs.
import { classQuotas, DEFAULT_TENANT_LABEL, toEntry } from "@classgate/policy";
import { classQuotaLedgers, getLedgerName, getScopeDigest } from "@classgate/quota";
import {
  type ApiClient,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  installManifests,
} from "../harness/mod.ts";
import { createIngress, createPodSpec, createStorageClass, INJECTION_PAYLOAD } from "../harness/scan-cluster.ts";
import { buildStubCrd } from "../harness/stub-crds.ts";

const LONG_NAME = "customer-identity-and-access-management-platform-engineering-eu";
export const STORAGE_CLASSES = Array.from({ length: 30 }, (_, index) => `replicated-encrypted-volume-${index}`);

/**
 * Adds a Tenant with a namespace and a pod for each of `teamIndexes`, which must include 7, 8, 77, 398 and 399.
 * Those get violations, a quota and preemptions. `populateCluster` must have run.
 */
export async function addTenants(api: ApiClient, teamIndexes: readonly number[]): Promise<void> {
  const names = teamIndexes.map((index) => `team-${index}`);
  const tenantApi = { group: "capsule.clastix.io", versions: ["v1beta2"], resource: "tenants", kind: "Tenant" };
  await installManifests(api, [buildStubCrd(tenantApi, "Cluster")]);
  const rules = {
    priorityClasses: { allowed: ["bronze"] },
    ingressOptions: { allowedClasses: { allowed: ["nginx"], enforcement: "warn" } },
  };
  for (let from = 0; from < names.length; from += 20) {
    const objects = names
      .slice(from, from + 20)
      .flatMap((name) => [
        buildNamespace(name, name),
        buildTenant(name, rules),
        buildPod(name, createPodSpec("bronze"), "web"),
      ]);
    await installManifests(api, objects);
  }
  await installManifests(api, [
    buildNamespace("orphan", "gone"),
    buildPod("orphan", createPodSpec(), "lost"),
    buildPod("team-77", createPodSpec("gold"), "greedy"),
    createIngress("team-77", INJECTION_PAYLOAD),
  ]);
  await installManifests(api, [
    buildPriorityClass("copper", 100),
    buildPriorityClass("deleted", 5000),
    ...STORAGE_CLASSES.map(createStorageClass),
    buildNamespace(LONG_NAME, LONG_NAME),
    buildTenant(LONG_NAME, rules),
  ]);
  await installManifests(api, [
    buildPod("team-398", createPodSpec("bronze", "64", "1Gi"), "compute"),
    buildPod("team-399", createPodSpec("bronze", "1", "256Gi"), "cache"),
    buildPod("team-7", createPodSpec("deleted"), "outdated"),
  ]);
  await expectSuccess(api.delete(buildPriorityClass("deleted")));
  await createQuota(api, { "team-77": "500m", "team-398": "64500m" });
  await createPreemptionEvents(api, ["team-7", "team-7", "team-8"]);
}

/** Creates a quota for the groups of `cpuByGroup`, and the ledgers that its controller would write. */
async function createQuota(api: ApiClient, cpuByGroup: Record<string, string>) {
  await installManifests(
    api,
    [classQuotas, classQuotaLedgers].map((resource) => buildStubCrd(resource, "Cluster")),
  );
  const apiVersion = "classgate.dev/v1alpha1";
  const values = Object.keys(cpuByGroup);
  const spec = {
    namespaceSelector: { matchExpressions: [{ key: DEFAULT_TENANT_LABEL, operator: "In", values }] },
    groupBy: DEFAULT_TENANT_LABEL,
    priorityClasses: [{ names: ["bronze"], hard: { "requests.cpu": 70 } }],
  };
  const stored = await expectSuccess(api.create({ apiVersion, kind: "ClassQuota", metadata: { name: "cpu" }, spec }));
  const quota = toEntry("classquotas", stored, DEFAULT_TENANT_LABEL);
  for (const [group, cpu] of Object.entries(cpuByGroup)) {
    const used = { [quota.items[0].id]: { "requests.cpu": cpu } };
    const ledger = { quota: "cpu", group, scope: getScopeDigest(quota), used, reservations: {} };
    const metadata = { name: getLedgerName(quota, group) };
    await expectSuccess(api.create({ apiVersion, kind: "ClassQuotaLedger", metadata, spec: ledger }));
  }
}

/** Creates the Events of kube-scheduler for a victim of team-77's gold pod in each of `victimNamespaces`. */
async function createPreemptionEvents(api: ApiClient, victimNamespaces: string[]) {
  const status = { nominatedNodeName: "node-1" };
  const { metadata } = await expectSuccess(
    api.patch(buildPod("team-77", {}, "greedy"), { status }, { subresource: "status" }),
  );
  const podType = { apiVersion: "v1", kind: "Pod" };
  for (const [index, namespace] of victimNamespaces.entries()) {
    const name = `victim-${index}`;
    const fields = {
      reason: "Preempted",
      message: `Preempted by pod ${metadata.uid} on node node-1`,
      involvedObject: { ...podType, namespace, name, uid: crypto.randomUUID() },
      related: { ...podType, namespace: "team-77", name: "greedy", uid: metadata.uid },
    };
    await expectSuccess(api.create({ apiVersion: "v1", kind: "Event", metadata: { name, namespace }, ...fields }));
  }
}
