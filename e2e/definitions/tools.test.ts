// Custom kinds in the catalog, the reports, the history and the commands.
import { expect, test } from "vitest";
import { runClassgate, toYamlDocuments } from "../harness/cli.ts";
import { readDocExample } from "../harness/doc-examples.ts";
import { expectCreateDenied } from "../harness/expectations.ts";
import {
  buildClassDefinition,
  createUniqueName,
  expectSuccess,
  installManifests,
  type Json,
  type Manifest,
  parseManifests,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import {
  createCatalogClient,
  createServiceAccountToken,
  listNames,
  toBearerCredential,
} from "../harness/tenancy-clients.ts";
import { waitForRoutes } from "../harness/wait-for-routes.ts";
import {
  applyNamespacePolicy,
  buildNamespacePolicy,
  createNamespace,
  tenantsBlock,
  useDefinitionsSandbox,
} from "./sandbox.ts";

const getSandbox = useDefinitionsSandbox();
const runCommand = (args: string[], input?: string) => runClassgate(args, { input, env: getSandbox().env });
const runJson = async (args: string[], input?: string) =>
  JSON.parse((await runCommand([...args, "-o", "json"], input)).stdout);

const queueBlocks = { "volcano-queues": tenantsBlock };

function buildJob(namespace: string, queue: string): Manifest {
  return {
    apiVersion: "batch.volcano.sh/v1alpha1",
    kind: "Job",
    metadata: { name: queue, namespace },
    spec: { queue },
  };
}

/** Returns a new namespace that has no rule, and a Job in each queue. */
async function createNamespaceWithJobs(): Promise<string> {
  const namespace = await createNamespace(getSandbox());
  for (const queue of ["shared", "restricted"])
    await expectSuccess(getSandbox().api.create(buildJob(namespace, queue)));
  return namespace;
}

test("the catalog serves the allowed classes under their own API, with only their metadata", async () => {
  const sandbox = getSandbox();
  const namespace = await createNamespace(sandbox);
  await applyNamespacePolicy(sandbox, namespace, queueBlocks);
  const token = await createServiceAccountToken(sandbox, namespace, "reader");
  const catalog = createCatalogClient(sandbox, toBearerCredential(token));
  const path = "/apis/scheduling.volcano.sh/v1beta1";
  expect((await expectSuccess(catalog.request("GET", path))).resources).toMatchObject([
    { name: "queues", kind: "Queue" },
  ]);
  expect(await listNames(catalog, `${path}/queues`)).toEqual(["shared"]);
  expect(await expectSuccess(catalog.request("GET", `${path}/queues/shared`))).toEqual({
    apiVersion: "scheduling.volcano.sh/v1beta1",
    kind: "Queue",
    metadata: expect.objectContaining({ name: "shared" }),
  });
  for (const absent of [`${path}/queues/restricted`, "/apis/scheduling.volcano.sh/v1/queues"])
    expect((await catalog.request("GET", absent)).status).toBe(404);
});

test("a new block is reported for existing objects, and `classes` and `events` show it", async () => {
  const sandbox = getSandbox();
  const namespace = await createNamespaceWithJobs();
  await applyNamespacePolicy(sandbox, namespace, queueBlocks);
  const report = { apiVersion: "openreports.io/v1alpha1", kind: "Report", metadata: { name: "classgate", namespace } };
  const { results } = await waitUntil(() => expectSuccess(sandbox.api.get(report)));
  expect(results).toMatchObject([
    { result: "fail", resources: [{ apiVersion: "batch.volcano.sh/v1alpha1", kind: "Job", name: "restricted" }] },
  ]);

  const { kinds } = await runJson(["classes", "-n", namespace]);
  expect(kinds.find(({ kind }: Json) => kind === "VolcanoQueue").classes).toMatchObject([
    { name: "restricted", allowed: false },
    { name: "shared", allowed: true },
  ]);
  await waitUntil(async () => {
    const { classes } = await runJson(["events", "--policy-at", "0s", "-n", namespace]);
    expect(classes.find(({ kind }: Json) => kind === "VolcanoQueue")).toMatchObject({ allowed: ["shared"] });
    return true;
  });
  const { stdout } = await runCommand(["events"]);
  expect(stdout).toMatch(/classdefinitions\/volcano-queues .*generation 1, kind VolcanoQueue/);
});

test("`impact` evaluates a proposed block, a relabelled class and a deleted class", { tags: ["long"] }, async () => {
  const namespace = await createNamespaceWithJobs();
  const getImpact = async (args: string[], object?: Manifest) => {
    const { workloads } = await runJson(["impact", "-n", namespace, ...args], object && toYamlDocuments(object));
    return workloads.map(({ name, changes }: Json) => `${name} ${changes[0].type}`).sort();
  };
  expect(await getImpact(["-f", "-"], buildNamespacePolicy(namespace, queueBlocks))).toEqual(["restricted refused"]);
  await applyNamespacePolicy(getSandbox(), namespace, {
    "volcano-queues": { ...tenantsBlock, allowed: ["restricted"] },
  });
  const unlabelled = { apiVersion: "scheduling.volcano.sh/v1beta1", kind: "Queue", metadata: { name: "shared" } };
  expect(await getImpact(["-f", "-"], unlabelled)).toEqual(["shared refused"]);
  expect(await getImpact(["--delete", "queues.scheduling.volcano.sh/restricted"])).toEqual(["restricted classMissing"]);
});

test("`doctor` reports a definition whose referrers Classgate may not list, and reports still cover the rest", {
  tags: ["long"],
}, async () => {
  const sandbox = getSandbox();
  const name = createUniqueName("zones");
  const references = [{ resource: { group: "", resource: "configmaps" }, path: "data.zone" }];
  const definition = buildClassDefinition(name, { kind: "Zone", references });
  await expectSuccess(sandbox.api.create(definition));
  await waitUntil(async () => {
    const { findings } = await runJson(["doctor"]);
    return findings.some(
      ({ check, status, message }: Json) =>
        check === "definitions" && status === "warning" && message.includes("list configmaps"),
    );
  });

  const namespace = await createNamespaceWithJobs();
  await applyNamespacePolicy(sandbox, namespace, queueBlocks);
  const report = { apiVersion: "openreports.io/v1alpha1", kind: "Report", metadata: { name: "classgate", namespace } };
  await waitUntil(() => expectSuccess(sandbox.api.get(report)));
  await expectSuccess(sandbox.api.delete(definition));
});

test("the examples of docs/definitions.md lead to an enforced rule", async () => {
  const sandbox = getSandbox();
  const { api } = sandbox;
  const readObjects = (heading: string) => parseManifests(readDocExample("definitions.md", heading));
  const [classes, definitionObjects, [policy]] = ["Your resources", "Define the kind", "Write a rule"].map(readObjects);
  const [namespace, ...crds] = readObjects("Your CRDs");
  await installManifests(api, [...crds, namespace, ...classes]);
  const database = classes.at(-1);

  const proposal = toYamlDocuments(...definitionObjects, policy);
  const { workloads } = await runJson(["impact", "-f", "-"], proposal);
  expect(workloads).toMatchObject([{ kind: "Database", changes: [{ type: "refused", className: "large" }] }]);
  const offline = await runClassgate(["check", "-"], {
    input: toYamlDocuments(...classes, namespace, ...definitionObjects, policy),
  });
  expect(offline).toMatchObject({ code: 1, stdout: expect.stringContaining('DatabasePlan "large"') });

  await installManifests(api, definitionObjects);
  await waitForCacheSync(sandbox, "customclasses_database-plans", "small");
  await expectSuccess(api.create(policy));
  await waitForCacheSync(sandbox, "classpolicies", policy.metadata.name);
  await waitForRoutes(sandbox);
  const metadata = { name: "new", namespace: "shop-dev" };
  await expectCreateDenied(api, { ...database, metadata }, [
    readDocExample("definitions.md", "See it enforced").trim().replaceAll("\n", " "),
  ]);
  expect((await expectSuccess(api.create({ ...database, metadata, spec: {} }))).spec).toEqual({ planName: "small" });
});
