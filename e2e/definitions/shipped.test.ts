import { beforeAll, expect, test } from "vitest";
import { runClassgate, toYamlDocuments } from "../harness/cli.ts";
import { expectCreateDenied, expectDenial } from "../harness/expectations.ts";
import { renderManifests } from "../harness/helm.ts";
import { createUniqueName, expectSuccess, type Json, waitUntil } from "../harness/mod.ts";
import { applyNamespacePolicy, createNamespace, tenantsBlock, useDefinitionsSandbox } from "./sandbox.ts";
import { buildCaseObject, readShippedDefinition, shippedCases, shippedNames } from "./shipped-cases.ts";

const getSandbox = useDefinitionsSandbox();

let namespace: string;
beforeAll(async () => {
  namespace = await createNamespace(getSandbox());
  await applyNamespacePolicy(getSandbox(), namespace, {
    ...Object.fromEntries(shippedNames.map((name) => [name, tenantsBlock])),
    "kai-queues": { ...tenantsBlock, default: "shared" },
    schedulers: { allowed: ["default-scheduler", "shared"] },
  });
});

const buildObject = (apiVersion: string, kind: string, spec: object) => ({
  apiVersion,
  kind,
  metadata: { name: createUniqueName("object"), namespace },
  spec,
});

test.each(shippedNames)("%s is Ready, and its ClusterRole has every permission that it needs", async (name) => {
  const { definition, role } = readShippedDefinition(name);
  expect([definition.metadata.name, role.metadata.name]).toEqual([name, `classgate-definition-${name}`]);
  expect(shippedCases.filter((each) => each.definition === name)).toHaveLength(
    definition.spec.references.filter(({ path }: Json) => !path.endsWith("labelSelector")).length,
  );
  expect(definition.metadata.annotations["classgate.dev/not-covered"]).toMatch(/^- /);
  await waitUntil(async () => {
    const { status } = await expectSuccess(getSandbox().api.get(definition));
    const statusByType = Object.fromEntries(status.conditions.map(({ type, status }: Json) => [type, status]));
    expect(statusByType).toEqual({ Ready: "True", Readable: "True" });
    return true;
  });
});

test.each(shippedCases)("$definition governs $field of a $kind", async (shippedCase) => {
  const { api } = getSandbox();
  const build = (className: string) => buildCaseObject(shippedCase, namespace, createUniqueName("object"), className);
  await expectSuccess(api.create(build("shared")));
  await expectCreateDenied(api, build("restricted"), ['"restricted"', shippedCase.field]);
});

test("`check` gives the same results for a snapshot from `export`", async () => {
  const snapshot = await runClassgate(["export", "-n", namespace, "-o", "json"], { env: getSandbox().env });
  expect(snapshot).toMatchObject({ code: 0, stderr: "", stdout: expect.not.stringContaining("private") });
  const objects = shippedCases.flatMap((each, index) =>
    ["shared", "restricted"].map((className) => buildCaseObject(each, namespace, `${className}-${index}`, className)),
  );
  const input = toYamlDocuments(...objects, JSON.parse(snapshot.stdout));
  const { code, stdout } = await runClassgate(["check", "-", "-o", "json"], { input });
  const findings = JSON.parse(stdout).findings.filter(({ type }: Json) => type !== "default");
  expect(findings.map(({ type, object }: Json) => `${type} ${object?.name}`)).toEqual(
    shippedCases.map((_, index) => `violation restricted-${index}`),
  );
  expect(code).toBe(1);
});

test("a snapshot with no class is admitted, and the controller's update to the cluster default is evaluated", async () => {
  const { api } = getSandbox();
  const snapshot = buildObject("snapshot.storage.k8s.io/v1", "VolumeSnapshot", { source: {} });
  await expectSuccess(api.create(snapshot));
  expectDenial(await api.patch(snapshot, { spec: { volumeSnapshotClassName: "restricted" } }), ['"restricted"']);
  expect((await expectSuccess(api.get(snapshot))).spec).toEqual({ source: {} });
  await expectSuccess(api.patch(snapshot, { spec: { volumeSnapshotClassName: "shared" } }));
});

test("a PushSecret cannot select ClusterSecretStores by label", async () => {
  const secretStoreRefs = [{ kind: "ClusterSecretStore", labelSelector: { matchLabels: { audience: "platform" } } }];
  const pushSecret = buildObject("external-secrets.io/v1alpha1", "PushSecret", { secretStoreRefs });
  await expectCreateDenied(getSandbox().api, pushSecret, ["spec.secretStoreRefs[0].labelSelector"]);
});

test("the queue that a scheduler fills in is replaced by a block's default, or else evaluated", async () => {
  const { api } = getSandbox();
  const kaiGroup = buildObject("scheduling.run.ai/v2alpha2", "PodGroup", { queue: "default-queue" });
  expect((await expectSuccess(api.create(kaiGroup))).spec.queue).toBe("shared");
  await expectCreateDenied(api, buildObject("batch.volcano.sh/v1alpha1", "Job", { queue: "default" }), ['"default"']);
});

test("a name that is not shipped fails the rendering, with the names that are", async () => {
  await expect(renderManifests({ global: { classDefinitions: ["issuers"] } })).rejects.toThrow(
    `"issuers" is not a shipped definition. Choose from: ${shippedNames.join(", ")}.`,
  );
});
