/** @module-tag long */
import { beforeAll, expect, test } from "vitest";
import { runHookPod } from "../deploy/hook-pod.ts";
import { findManifest, renderManifests } from "../harness/helm.ts";
import { expectSuccess, installManifests, type Json, type Manifest, waitUntil } from "../harness/mod.ts";
import { startTestSandbox } from "../harness/test-sandbox.ts";
import { applyNamespacePolicy, buildNamespacePolicy } from "./sandbox.ts";
import { readShippedDefinition } from "./shipped-cases.ts";

const { definition } = readShippedDefinition("schedulers");

let sandbox: Awaited<ReturnType<typeof startTestSandbox>>;
let role: Manifest;
let runHook: () => Promise<string>;
beforeAll(async () => {
  sandbox = await startTestSandbox({ presets: ["compact"], services: undefined, controllers: true });
  const manifests = await renderManifests({ global: { classDefinitions: ["schedulers"] } });
  const hookObjects = manifests.filter(
    ({ kind, metadata }) => metadata.name === "classgate-definitions" && kind !== "Job",
  );
  role = findManifest(manifests, "ClusterRole", "classgate-definition-schedulers");
  await installManifests(sandbox.api, [role, ...hookObjects]);
  runHook = () => runHookPod(sandbox, findManifest(manifests, "Job", "classgate-definitions").spec.template.spec);
  return () => sandbox.stop();
});

const getStatusCode = async () => (await sandbox.api.get(definition)).status;

test("the hook overwrites no definition of the operator's that has the same name", async () => {
  const { api } = sandbox;
  await expectSuccess(api.create({ ...definition, spec: { ...definition.spec, kind: "OwnScheduler" } }));
  await expect(runHook()).rejects.toThrow(/409 .*conflict.*\.spec\.kind/s);
  const { spec, metadata } = await expectSuccess(api.get(definition));
  expect([spec.kind, metadata.ownerReferences]).toEqual(["OwnScheduler", undefined]);
  await expectSuccess(api.delete(definition));
});

test("the hook waits for admission, and running it again changes nothing", async () => {
  const admission = sandbox.getReplica("admission");
  await admission.kill();
  expect((await sandbox.api.create(definition)).status).toBe(500);
  const [output] = await Promise.all([runHook(), admission.start()]);
  expect(output).toBe('ClassDefinition "schedulers" applied\n');
  await runHook();
  const { spec, metadata } = await expectSuccess(sandbox.api.get(definition));
  expect([spec, metadata.generation]).toEqual([definition.spec, 1]);
});

test("a definition is deleted after its ClusterRole, but not while a block names it", async () => {
  const { api } = sandbox;
  await runHook();
  const blocks = { schedulers: { allowed: ["default-scheduler"] } };
  await applyNamespacePolicy(sandbox, "shop", blocks);
  await expectSuccess(api.delete(role));
  await waitUntil(
    async () =>
      (await api.request("GET", "/metrics")).body.match(/rejection_count\{.*name="definition-deletions/) as Json,
    { what: "a denied deletion by the garbage collector" },
  );
  expect(await getStatusCode()).toBe(200);
  await expectSuccess(api.delete(buildNamespacePolicy("shop", blocks)));
  await waitUntil(async () => (await getStatusCode()) === 404);
});
