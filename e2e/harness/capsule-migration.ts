// The objects of a cluster that has run Capsule, and a shell in which to follow capsule.md.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { runHelm } from "./helm.ts";
import { buildNamespace, buildTenant, expectSuccess, findPrograms, getPackageRoot, waitUntil } from "./mod.ts";
import { buildStubCrd } from "./stub-crds.ts";

const tenants = { group: "capsule.clastix.io", versions: ["v1beta2", "v1beta1"], resource: "tenants", kind: "Tenant" };

/** Installs a release named like Capsule's, and a CRD whose conversion webhook is removed with it. Returns the CRD. */
export async function installCapsule({ api, dir, kubeconfig }) {
  const chart = join(dir, "capsule");
  mkdirSync(chart);
  writeFileSync(join(chart, "Chart.yaml"), "{apiVersion: v2, name: capsule, version: 0.14.0}");
  await runHelm(["install", "capsule", chart, "--namespace", "capsule-system", "--create-namespace"], { kubeconfig });

  const definition = buildStubCrd(tenants, "Cluster");
  definition.metadata.labels = { "app.kubernetes.io/managed-by": "Helm" };
  definition.metadata.annotations = {
    "meta.helm.sh/release-name": "capsule",
    "meta.helm.sh/release-namespace": "capsule-system",
  };
  const clientConfig = { service: { name: "capsule-webhook-service", namespace: "capsule-system" } };
  definition.spec.conversion = { strategy: "Webhook", webhook: { clientConfig, conversionReviewVersions: ["v1"] } };
  return expectSuccess(api.apply(definition));
}

/** Creates and returns a Tenant with Capsule's finalizer, and the objects in its namespaces. */
export async function populateLikeCapsule(api) {
  const oil = buildTenant("oil", {
    priorityClasses: { allowed: ["silver"] },
    resourceQuotas: { items: [{ hard: {} }] },
  });
  oil.metadata.finalizers = ["controller.projectcapsule.dev/finalize"];
  const { apiVersion, kind, metadata } = await waitUntil(() => expectSuccess(api.create(oil)));

  const byTenant = { apiVersion, kind, name: "oil", uid: metadata.uid };
  const byAnother = { apiVersion: "example.com/v1", kind: "Project", name: "oil", uid: "another" };
  const buildOilObject = (apiVersion, kind, name, rest) => ({
    apiVersion,
    kind,
    metadata: { name, namespace: "oil" },
    ...rest,
  });
  const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "admin" };
  const objects = [
    [buildNamespace("oil", "oil"), [byTenant, byAnother]],
    [buildNamespace("oil-empty", "oil"), [byTenant]],
    [buildOilObject("rbac.authorization.k8s.io/v1", "RoleBinding", "capsule", { roleRef }), [byTenant]],
    [buildOilObject("rbac.authorization.k8s.io/v1", "RoleBinding", "the-teams-own", { roleRef }), undefined],
    [buildOilObject("v1", "ResourceQuota", "capsule", { spec: { hard: { pods: "9" } } }), [byTenant]],
    [buildOilObject("v1", "LimitRange", "capsule", { spec: { limits: [] } }), [byTenant]],
    [buildOilObject("networking.k8s.io/v1", "NetworkPolicy", "capsule", { spec: { podSelector: {} } }), [byTenant]],
  ];
  const stored = [];
  for (const [object, ownerReferences] of objects) {
    stored.push(await expectSuccess(api.create({ ...object, metadata: { ...object.metadata, ownerReferences } })));
  }
  return { oil, stored };
}

export async function runShell({ dir, kubeconfig }, script) {
  const directories = Object.values(await findPrograms(["helm", "kubectl"])).map(dirname);
  const env = { HOME: dir, KUBECONFIG: kubeconfig, PATH: [...directories, process.env.PATH].join(delimiter) };
  const cwd = mkdtempSync(join(dir, "shell-"));
  symlinkSync(join(getPackageRoot(), "deploy"), join(cwd, "deploy"));
  await promisify(execFile)("sh", ["-c", script], { cwd, env });
}
