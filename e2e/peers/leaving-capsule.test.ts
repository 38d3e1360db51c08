import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { runShell } from "../harness/capsule-migration.ts";
import { readDocExample } from "../harness/doc-examples.ts";
import { getChartPath, runHelm } from "../harness/helm.ts";
import {
  type ApiClient,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  type Manifest,
  tenantLabel,
  waitUntil,
} from "../harness/mod.ts";
import { waitForRoutes } from "../harness/wait-for-routes.ts";
import {
  CAPSULE_NAMESPACE,
  type CapsuleCluster,
  capsuleDeployment,
  createNamespace,
  createTenant,
  startBesideCapsule,
} from "./capsule.ts";
import { proxyService } from "./cluster.ts";
import { deniedByClassgate, expectDenied } from "./denial.ts";

const ownedKinds = [
  { apiVersion: "rbac.authorization.k8s.io/v1", kind: "RoleBinding", count: 2 },
  { apiVersion: "v1", kind: "ResourceQuota", count: 2 },
  { apiVersion: "v1", kind: "LimitRange", count: 1 },
  { apiVersion: "networking.k8s.io/v1", kind: "NetworkPolicy", count: 1 },
];
const capsuleOnlyFields = {
  rules: [{ quota: [{ name: "shared", hard: { "count/services": "9" } }] }],
  resourceQuotas: { items: [{ hard: { "count/secrets": "9" } }] },
  limitRanges: { items: [{ limits: [{ type: "Container", defaultRequest: { cpu: "100m" } }] }] },
  networkPolicies: { items: [{ podSelector: {}, policyTypes: ["Ingress"] }] },
};

let cluster: CapsuleCluster;
let admin: ApiClient;
let author: ApiClient;
let before: Manifest[];

beforeAll(async () => {
  cluster = await startBesideCapsule({ observe: true });
  admin = cluster.sandbox.api;
  await expectSuccess(admin.create(buildPriorityClass("silver", 1000)));
  await expectSuccess(admin.create(buildPriorityClass("gold", 10_000)));
  const priorityClasses = { allowed: ["silver"], default: "silver" };
  author = await createTenant(admin, "oil", { priorityClasses, ...capsuleOnlyFields });
  before = [await expectSuccess(admin.get(buildTenant("oil")))];
  for (const name of ["oil-dev", "oil-prod"]) {
    before.push(await createNamespace(author, name), await expectSuccess(author.create(buildPod(name))));
    for (const owned of ownedKinds) before.push(...(await waitForCapsuleObjects(owned, name)));
  }
  await adoptIntoHelmRelease();
});
afterAll(() => cluster?.stop());

async function listObjects(apiVersion: string, kind: string, namespaceName?: string): Promise<Manifest[]> {
  const { items } = await expectSuccess(admin.list(apiVersion, kind, namespaceName));
  return items.map((item: object) => ({ apiVersion, kind, ...item }));
}

/** Capsule creates a ResourceQuota empty, and then sets `spec.hard`. */
function waitForCapsuleObjects(
  { apiVersion, kind, count }: (typeof ownedKinds)[number],
  namespaceName: string,
): Promise<Manifest[]> {
  const read = async () => {
    const objects = await listObjects(apiVersion, kind, namespaceName);
    return objects.length >= count && objects.every(({ spec }) => kind !== "ResourceQuota" || spec.hard) && objects;
  };
  return waitUntil(read, { what: `Capsule's ${kind} in ${namespaceName}` });
}

/** Webhooks and bindings from the sandbox and from Helm would merge into invalid ones, such as with a URL and a Service. */
async function deleteAdmissionObjects(): Promise<void> {
  const kinds = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration", "ValidatingAdmissionPolicyBinding"];
  for (const kind of kinds) {
    const objects = await listObjects("admissionregistration.k8s.io/v1", kind);
    for (const object of objects)
      if (object.metadata.name.startsWith("classgate")) await expectSuccess(admin.delete(object));
  }
}

/** Makes a Helm release of the running installation, which the script needs. */
async function adoptIntoHelmRelease(): Promise<void> {
  const { sandbox, host } = cluster;
  const service = { name: "classgate-admission", namespace: "classgate" };
  await proxyService(sandbox, host, service, Number(new URL(sandbox.getReplica("admission").url).port));
  await deleteAdmissionObjects();
  const flags = ["--namespace=classgate", "--take-ownership", "--force-conflicts"];
  const values = JSON.parse(readFileSync(join(sandbox.dir, "values.json"), "utf8"));
  await runHelm(["install", "classgate", getChartPath(), ...flags], { values, kubeconfig: sandbox.kubeconfig });
  await waitUntil(removeSandboxFieldManager);
  await waitForRoutes(sandbox);
}

/** The script changes an annotation of this ConfigMap, which would conflict with a second owner of the field. */
async function removeSandboxFieldManager(): Promise<void> {
  const report = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "classgate-routes", namespace: "classgate" },
  };
  const { resourceVersion, managedFields } = (await expectSuccess(admin.get(report))).metadata;
  const others = managedFields.filter(({ manager }) => manager !== "classgate-sandbox");
  await expectSuccess(admin.patch(report, { metadata: { resourceVersion, managedFields: others } }));
}

/** Simulates a node during Capsule's uninstall: runs the chart's hooks, and stops the controller between them. */
async function simulateKubelet(): Promise<void> {
  await runHookJob("capsule-pre-delete");
  await waitUntil(async () => (await admin.get(capsuleDeployment)).status === 404);
  await cluster.capsule.stop();
  await runHookJob("capsule-post-delete");
}

/** Runs kubectl with the arguments of the Job `name`, and marks its pod as succeeded. */
async function runHookJob(name: string): Promise<void> {
  const query = { labelSelector: `job-name=${name}` };
  const listPods = () => expectSuccess(admin.list("v1", "Pod", CAPSULE_NAMESPACE, { query }));
  const hook = await waitUntil(async () => (await listPods()).items[0] ?? false, { what: `the pod of ${name}` });
  await runShell(cluster.sandbox, `kubectl ${hook.spec.containers[0].args.join(" ")}`);
  const succeeded = { status: { phase: "Succeeded" } };
  await expectSuccess(admin.patch({ apiVersion: "v1", kind: "Pod", ...hook }, succeeded, { subresource: "status" }));
}

async function expectKept(objects: Manifest[]): Promise<void> {
  for (const object of objects) {
    const { metadata, spec, subjects } = await expectSuccess(admin.get(object));
    expect({ spec, subjects }).toEqual({ spec: object.spec, subjects: object.subjects });
    expect(metadata.uid).toBe(object.metadata.uid);
    expect(metadata.deletionTimestamp).toBeUndefined();
    expect(metadata.ownerReferences ?? []).not.toContainEqual(expect.objectContaining({ kind: "Tenant" }));
  }
}

test("capsule.md's script removes Capsule and keeps every object, and can be run again", async () => {
  const runMigrationScript = () => runShell(cluster.sandbox, readDocExample("capsule.md", "Leaving Capsule"));
  await Promise.all([runMigrationScript(), simulateKubelet()]);
  await expectKept(before);
  await runMigrationScript();
  await expectKept(before);
});

test("Classgate then enforces the rules alone, and owners create and delete namespaces", async () => {
  const { sandbox } = cluster;
  const { kubeconfig } = sandbox;
  // No pod runs here, so the sandbox rolls the services to the values that the script has set.
  const values = JSON.parse(
    await runHelm(["get", "values", "classgate", "-n", "classgate", "-o", "json"], { kubeconfig }),
  );
  await deleteAdmissionObjects();
  await sandbox.upgrade({ values });
  await waitForRoutes(sandbox);

  expect((await expectSuccess(author.create(buildPod("oil-dev")))).spec.priorityClassName).toBe("silver");
  await expectDenied({ author, admin }, buildPod("oil-dev", { priorityClassName: "gold" }), deniedByClassgate, "gold");
  expect((await createNamespace(author, "oil-new")).metadata.labels[tenantLabel]).toBe("oil");
  for (const name of ["oil-new", "oil-prod"]) {
    await waitUntil(() => expectSuccess(author.delete(buildNamespace(name), { query: { dryRun: "All" } })), {
      timeout: 20_000,
    });
  }
  await expectKept(before);
});

test("one patch drops the fields that only Capsule enforced, and the Tenant can be deleted without deleting its objects", async () => {
  const spec = Object.fromEntries(Object.keys(capsuleOnlyFields).map((field) => [field, null]));
  await expectSuccess(admin.patch(buildTenant("oil"), { spec }));
  const isReady = ({ metadata, status }) =>
    status.conditions.some(
      (it) => it.type === "Ready" && it.status === "True" && it.observedGeneration === metadata.generation,
    );
  await waitUntil(async () => isReady(await expectSuccess(admin.get(buildTenant("oil")))), { timeout: 20_000 });

  // A foreground deletion ends only once the garbage collector has dealt with all that the Tenant owns.
  await expectSuccess(admin.delete(buildTenant("oil"), { query: { propagationPolicy: "Foreground" } }));
  await waitUntil(async () => (await admin.get(buildTenant("oil"))).status === 404);
  await expectKept(before.filter(({ kind }) => kind !== "Tenant"));
});
