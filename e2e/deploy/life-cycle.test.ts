import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { installCapsule, populateLikeCapsule, runShell } from "../harness/capsule-migration.ts";
import { runProcess } from "../harness/cli.ts";
import { forceDelete } from "../harness/create-objects.ts";
import { readDocExample } from "../harness/doc-examples.ts";
import {
  allOptionValues,
  filterByKind,
  findManifest,
  getChartPath,
  getPresetPath,
  installableCharts,
  packageCharts,
  presets,
  renderManifests,
  runHelm,
} from "../harness/helm.ts";
import {
  type ApiClient,
  buildNamespace,
  buildTenant,
  expectSuccess,
  findPrograms,
  getPackageRoot,
  parseManifests,
  startControlPlane,
  waitUntil,
} from "../harness/mod.ts";
import { buildReleaseObject, webhookConfigurations } from "../harness/release-objects.ts";
import { runHookPod } from "./hook-pod.ts";

const crd = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "tenants.capsule.clastix.io" },
};

let cluster: Awaited<ReturnType<typeof startControlPlane>>;
let api: ApiClient;
beforeAll(async () => {
  cluster = await startControlPlane();
  api = cluster.api;
  const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
  await expectSuccess(api.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: "classgate", labels } }));
});
afterAll(() => cluster?.stop());

const runHelmInRelease = (args, values) =>
  runHelm([...args, "--namespace", "classgate"], { values, kubeconfig: cluster.kubeconfig });
const getInstalledManifests = async () => parseManifests(await runHelmInRelease(["get", "manifest", "classgate"]));
const getStatusCode = async (object) => (await api.get(object)).status;

async function deleteCrd(name) {
  await waitUntil(async () => (await api.delete({ ...crd, metadata: { name } })).status === 404, { interval: 200 });
}

// Helm keeps the CRDs, so a test that needs one to be absent deletes it first.
afterEach(() => runHelmInRelease(["uninstall", "classgate", "--no-hooks", "--ignore-not-found"]));

/** Runs the hook Job `name`, emulating the kubelet and the Job controller. `afterHook` runs before the Job completes. */
async function runHookJob(name, afterHook = async () => {}) {
  const job = await waitUntil(() => expectSuccess(api.get(buildReleaseObject("batch/v1", "Job", name))));
  // Retried as the Job would be: the API server learns of the hook's role a moment after it is created.
  await waitUntil(() => runHookPod(cluster, job.spec.template.spec));
  await afterHook();
  const now = new Date().toISOString();
  const conditions = ["SuccessCriteriaMet", "Complete"].map((type) => ({ type, status: "True" }));
  const status = { startTime: now, completionTime: now, succeeded: 1, conditions };
  await expectSuccess(api.patch(job, { status }, { subresource: "status" }));
}

/** Uninstalls with hooks. `afterHook` runs when the hook ends. */
async function uninstallChart(hasHook, afterHook = async () => {}) {
  const uninstalling = runHelmInRelease(["uninstall", "classgate"]);
  if (hasHook) await runHookJob("classgate-uninstall", afterHook);
  await uninstalling;
}

test("a first install applies the shipped definitions, whose CRD it creates", { tags: ["long"] }, async () => {
  const definition = {
    apiVersion: "classgate.dev/v1alpha1",
    kind: "ClassDefinition",
    metadata: { name: "schedulers" },
  };
  await deleteCrd("classdefinitions.classgate.dev");
  // Observe mode fails open, and nothing here answers a webhook.
  const values = { global: { observe: true, classDefinitions: ["schedulers"] } };
  await Promise.all([
    runHelmInRelease(["install", "classgate", getChartPath()], values),
    runHookJob("classgate-definitions"),
  ]);
  const { metadata } = await expectSuccess(api.get(definition));
  expect(metadata.ownerReferences).toMatchObject([{ kind: "ClusterRole", name: "classgate-definition-schedulers" }]);
  await uninstallChart(true);
  expect(await getStatusCode({ ...metadata.ownerReferences[0], metadata: metadata.ownerReferences[0] })).toBe(404);
  await forceDelete(api, definition);
});

describe("each chart and preset", { tags: ["long"] }, () => {
  let getArchivePath: (name: string) => string;
  beforeAll(async () => {
    getArchivePath = await packageCharts(join(cluster.dir, "charts"));
  });

  const releases = [
    ...installableCharts.map((name) => [`chart ${name}`, () => [getArchivePath(name)]]),
    ...presets.map((name) => [`preset ${name}`, () => [getChartPath(), "--values", getPresetPath(name)]]),
  ];

  test.each(releases)(
    "the %s installs, upgrades and uninstalls, leaving only the CRDs",
    async (_, getChartArguments) => {
      await runHelmInRelease(["install", "classgate", ...getChartArguments()]);
      await runHelmInRelease(["upgrade", "classgate", ...getChartArguments()], {
        global: { image: { pullPolicy: "Always" } },
      });
      const manifests = await getInstalledManifests();
      const workloads = filterByKind(manifests, "Deployment", "StatefulSet");
      expect(workloads.length).toBeGreaterThan(0);
      for (const workload of workloads) {
        expect((await expectSuccess(api.get(workload))).spec.template.spec.containers[0].imagePullPolicy).toBe(
          "Always",
        );
      }

      await uninstallChart(findManifest(manifests, "Deployment", "classgate-admission"));
      const remainingKinds = await Promise.all(
        manifests.map(async (object) => ((await getStatusCode(object)) === 404 ? [] : object.kind)),
      );
      expect(remainingKinds.flat()).toEqual(filterByKind(manifests, crd.kind).map(({ kind }) => kind));
    },
  );
});

test("with every option on, each pod meets the restricted Pod Security profile", { tags: ["long"] }, async () => {
  await runHelmInRelease(
    ["install", "classgate", getChartPath(), "--set", "global.priorityClassName="],
    allOptionValues,
  );
  const hooks = parseManifests(await runHelmInRelease(["get", "hooks", "classgate"]));
  for (const { metadata, spec } of filterByKind(
    [...(await getInstalledManifests()), ...hooks],
    "Deployment",
    "StatefulSet",
    "Job",
    "Pod",
  )) {
    const podSpec = spec.template?.spec ?? spec;
    const claims = (spec.volumeClaimTemplates ?? []).map(({ metadata: { name } }) => ({
      name,
      persistentVolumeClaim: { claimName: name },
    }));
    const volumes = [...(podSpec.volumes ?? []), ...claims];
    const pod = { ...buildReleaseObject("v1", "Pod", metadata.name), spec: { ...podSpec, volumes } };
    await expectSuccess(api.create(pod, { query: { dryRun: "All", fieldValidation: "Strict" } }));
  }
  const unrestrictedPod = {
    ...buildReleaseObject("v1", "Pod", "careless"),
    spec: { containers: [{ name: "a", image: "a" }] },
  };
  expect((await api.create(unrestrictedPod)).body.message).toContain("violates PodSecurity");
});

test("fields that controllers set are not drift, and survive upgrades and the break-glass procedure", {
  tags: ["long"],
}, async () => {
  await runHelmInRelease(["install", "classgate", getChartPath()]);
  const secret = buildReleaseObject("v1", "Secret", "classgate-ca");
  await expectSuccess(api.patch(secret, { data: { "tls.key": btoa("key") } }));
  for (const configuration of webhookConfigurations) {
    const { webhooks } = await expectSuccess(api.get(configuration));
    const buildCaPatch = (_, index) => ({
      op: "add",
      path: `/webhooks/${index}/clientConfig/caBundle`,
      value: btoa("ca"),
    });
    await expectSuccess(api.patch(configuration, webhooks.map(buildCaPatch)));
  }

  // Argo CD's server-side diff: a dry run of the desired state must give the live one.
  const pickContent = ({ metadata: { labels, annotations }, ...rest }) => ({ labels, annotations, ...rest });
  for (const desired of await getInstalledManifests()) {
    const predicted = await expectSuccess(api.apply(desired, { query: { dryRun: "All" } }));
    expect(pickContent(predicted)).toEqual(pickContent(await expectSuccess(api.get(desired))));
  }

  const upgrade = (...flags) => runHelmInRelease(["upgrade", "classgate", getChartPath(), "--reuse-values", ...flags]);
  await upgrade("--set", "global.clusterQueues=true");
  for (const configuration of webhookConfigurations) {
    const { webhooks } = await expectSuccess(api.get(configuration));
    const injected = webhooks.filter(({ clientConfig }) => clientConfig.caBundle === btoa("ca"));
    expect(injected).toEqual(webhooks.filter(({ name }) => !name.startsWith("clusterqueues.")));
  }

  // Whatever was added to the configurations is deleted with them.
  await upgrade("--set", "global.observe=true");
  expect((await expectSuccess(api.get(secret))).data).toEqual({ "tls.key": btoa("key") });
  expect(await Promise.all(webhookConfigurations.map(getStatusCode))).toEqual([404, 404]);
  const observing = webhookConfigurations.map(({ apiVersion, kind }) =>
    buildReleaseObject(apiVersion, kind, "classgate-observe"),
  );
  for (const configuration of observing) {
    const { webhooks } = await expectSuccess(api.get(configuration));
    expect(new Set(webhooks.map(({ failurePolicy }) => failurePolicy))).toEqual(new Set(["Ignore"]));
  }

  // The runbook relies on an upgrade to bring these back.
  const deleted = [secret, ...observing];
  for (const object of deleted) await expectSuccess(api.delete(object));
  await upgrade();
  expect(await Promise.all(deleted.map(getStatusCode))).toEqual([200, 200, 200]);
});

test("with no service running, a label editor is warned on removing the tenant label or the exempt label", {
  tags: ["long"],
}, async () => {
  await runHelmInRelease(["install", "classgate", getChartPath()]);
  const exempt = buildNamespace("exempt", "oil", { "classgate.dev/exempt": "true" });
  await expectSuccess(api.create(exempt));
  const patchLabels = (labels) => api.patch(exempt, { metadata: { labels } }, { query: { dryRun: "All" } });
  await waitUntil(async () =>
    expect(await patchLabels({ "classgate.dev/exempt": null })).toMatchObject({
      status: 200,
      warnings: [expect.stringContaining("Namespace exempt loses the label classgate.dev/exempt")],
    }),
  );
  expect(await patchLabels({ "capsule.clastix.io/tenant": "gas" })).toMatchObject({ status: 200, warnings: [] });

  const [chart, emptyChart] = ["namespaces", "empty"].map((name) => {
    const directory = join(cluster.dir, name);
    mkdirSync(directory);
    writeFileSync(join(directory, "Chart.yaml"), JSON.stringify({ apiVersion: "v2", name, version: "1.0.0" }));
    return directory;
  });
  cpSync(
    join(getPackageRoot(), "e2e/cases/faults/helm-drops-tenant-label.yaml"),
    join(chart, "templates/namespace.yaml"),
  );
  await runHelmInRelease(["install", "namespaces", chart]);
  const args = [
    "install",
    "empty",
    emptyChart,
    "-n",
    "oil-i",
    "--create-namespace",
    "--kubeconfig",
    cluster.kubeconfig,
  ];
  const { stderr } = await runProcess((await findPrograms(["helm"])).helm, args);
  expect(stderr).toContain("Namespace oil-i loses the label capsule.clastix.io/tenant, so the rules of tenant oil");
});

test("helm test runs doctor, which fails while no admission answers", { tags: ["long"] }, async () => {
  await runHelmInRelease(["install", "classgate", getChartPath(), "--set", "global.priorityClassName="]);
  const testing = expect(runHelmInRelease(["test", "classgate"])).rejects.toMatchObject({
    stderr: expect.stringContaining("classgate-test"),
  });
  const pod = await waitUntil(() => expectSuccess(api.get(buildReleaseObject("v1", "Pod", "classgate-test"))));
  await waitUntil(() =>
    expect(runHookPod(cluster, pod.spec)).rejects.toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^error +connection /m),
    }),
  );
  await expectSuccess(api.patch(pod, { status: { phase: "Failed" } }, { subresource: "status" }));
  await testing;
  expect(await getStatusCode(buildReleaseObject("rbac.authorization.k8s.io/v1", "ClusterRole", "classgate-test"))).toBe(
    404,
  );
});

test("uninstalling removes the webhooks while admission still runs, and keeps Tenants", async () => {
  // With no webhook in place yet, since nothing here would answer one.
  const definition = findManifest(await renderManifests(), crd.kind, crd.metadata.name);
  const owner = { "meta.helm.sh/release-name": "classgate", "meta.helm.sh/release-namespace": "classgate" };
  Object.assign(definition.metadata.annotations, owner);
  await expectSuccess(api.apply(definition));
  await waitUntil(() => expectSuccess(api.create(buildTenant("kept"))));
  onTestFinished(() => forceDelete(api, buildTenant("kept")));
  await runHelmInRelease(["install", "classgate", getChartPath()]);
  await uninstallChart(true, async () => {
    expect(await Promise.all(webhookConfigurations.map(getStatusCode))).toEqual([404, 404]);
    expect(await getStatusCode(buildReleaseObject("apps/v1", "Deployment", "classgate-admission"))).toBe(200);
  });
  expect(await getStatusCode(buildTenant("kept"))).toBe(200);
  expect(
    await getStatusCode(buildReleaseObject("rbac.authorization.k8s.io/v1", "ClusterRole", "classgate-uninstall")),
  ).toBe(404);
});

test("Capsule's CRD is never overwritten, until capsule.md's steps hand it to Helm with nothing lost", {
  tags: ["long"],
}, async () => {
  await deleteCrd(crd.metadata.name);
  onTestFinished(() => deleteCrd(crd.metadata.name));
  const capsuleCrd = await installCapsule(cluster);
  const { oil, stored } = await populateLikeCapsule(api);

  await expect(runHelmInRelease(["install", "classgate", getChartPath()])).rejects.toMatchObject({
    stderr: expect.stringMatching(/tenants.capsule.clastix.io.* exists and cannot be imported/),
  });
  await runHelmInRelease([
    "install",
    "classgate",
    getChartPath(),
    "--values",
    getPresetPath("beside-capsule"),
    "--set",
    "global.observe=true",
  ]);
  expect((await expectSuccess(api.get(crd))).spec).toEqual(capsuleCrd.spec);

  const runMigration = () => runShell(cluster, readDocExample("capsule.md", "Leaving Capsule"));
  const setStatusNamespaces = (namespaces) =>
    expectSuccess(api.patch(oil, { status: { namespaces } }, { subresource: "status" }));
  await setStatusNamespaces([]);
  await expect(runMigration()).rejects.toMatchObject({ stderr: expect.stringContaining("still own objects: oil") });
  expect((await expectSuccess(api.get(crd))).spec).toEqual(capsuleCrd.spec);
  expect((await expectSuccess(api.get(oil))).metadata.finalizers).toEqual(oil.metadata.finalizers);

  await setStatusNamespaces(["oil", "oil-empty"]);
  await runMigration();
  const members = buildReleaseObject(
    "rbac.authorization.k8s.io/v1",
    "ClusterRoleBinding",
    "classgate-namespace-creator",
  );
  expect(await Promise.all([...webhookConfigurations, members].map(getStatusCode))).toEqual([200, 200, 200]);
  for (const object of stored) {
    const { uid, ownerReferences = [] } = (await expectSuccess(api.get(object))).metadata;
    const others = object.metadata.ownerReferences?.filter(({ kind }) => kind !== "Tenant") ?? [];
    expect({ uid, ownerReferences }).toEqual({ uid: object.metadata.uid, ownerReferences: others });
  }
  const adopted = await expectSuccess(api.get(crd));
  expect(adopted.spec).toEqual(findManifest(await getInstalledManifests(), crd.kind, crd.metadata.name).spec);
  expect(adopted.metadata.annotations["meta.helm.sh/release-name"]).toBe("classgate");
  // A second manager would make the next release's schema a conflict.
  const managers = adopted.metadata.managedFields.filter(({ fieldsV1 }) => fieldsV1["f:spec"]?.["f:versions"]);
  expect(managers.map(({ manager }) => manager)).toEqual(["helm"]);
  const kept = await waitUntil(() => expectSuccess(api.get({ ...oil, apiVersion: "capsule.clastix.io/v1beta1" })));
  expect([kept.spec, kept.metadata.finalizers]).toEqual([oil.spec, undefined]);
});
