import { QUEUE_LABEL, WORKLOAD_PRIORITY_LABEL } from "@classgate/policy";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runClassgate } from "../harness/cli.ts";
import {
  type ApiClient,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  createUniqueName,
  expectSuccess,
  type Manifest,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import { waitForRoutes } from "../harness/wait-for-routes.ts";
import { deniedByClassgate, expectDenied } from "./denial.ts";
import { type KueueCluster, startBesideKueue } from "./kueue.ts";

const apiVersion = "kueue.x-k8s.io/v1beta2";
const values = { nightly: 10, daily: 500, urgent: 5000, bronze: 100, silver: 1000, gold: 10_000 };
const tenants = {
  ranked: { workloadPriorityClasses: { maxValue: 1000, default: "nightly" } },
  plain: { priorityClasses: { maxValue: 1000, default: "bronze" } },
  "no-default": { priorityClasses: { maxValue: 1000 } },
};

let cluster: KueueCluster;
let admin: ApiClient;
let author: ApiClient;
beforeAll(async () => {
  cluster = await startBesideKueue();
  admin = cluster.sandbox.api;
  author = admin.as("alice", ["projectcapsule.dev"]);
  const flavors = [{ name: "any", resources: [{ name: "cpu", nominalQuota: 100 }] }];
  const spec = { namespaceSelector: {}, resourceGroups: [{ coveredResources: ["cpu"], flavors }] };
  const objects = [
    { apiVersion, kind: "ResourceFlavor", metadata: { name: "any" } },
    { apiVersion, kind: "ClusterQueue", metadata: { name: "shared" }, spec },
    ...["nightly", "daily", "urgent"].map((name) => ({
      apiVersion,
      kind: "WorkloadPriorityClass",
      metadata: { name },
      value: values[name],
    })),
    ...["bronze", "silver"].map((name) => buildPriorityClass(name, values[name])),
    { ...buildPriorityClass("gold", values.gold), globalDefault: true },
    ...Object.entries(tenants).map(([name, blocks]) =>
      buildTenant(name, { owners: [{ kind: "User", name: "alice" }], ...blocks }),
    ),
  ];
  for (const object of objects) await waitUntil(() => expectSuccess(admin.create(object)), { timeout: 30_000 });
});
afterAll(() => cluster?.stop());

/** Creates a namespace with one LocalQueue, and waits until the queue is active. */
async function createNamespace(name: string, tenantName: string, queueName: string): Promise<void> {
  await expectSuccess(admin.create(buildNamespace(name, tenantName)));
  const queue = { apiVersion, kind: "LocalQueue", metadata: { name: queueName, namespace: name } };
  await expectSuccess(admin.create({ ...queue, spec: { clusterQueue: "shared" } }));
  await waitUntil(async () => isConditionTrue(await expectSuccess(admin.get(queue)), "Active"));
  await waitUntil(() => expectSuccess(author.list("batch/v1", "Job", name)));
  await waitForCacheSync(cluster.sandbox, "namespaces", name);
}

const isConditionTrue = ({ status }: Manifest, condition: string): boolean =>
  status?.conditions?.some(({ type, status }) => type === condition && status === "True") ?? false;

function buildJob(namespaceName: string, labels: object, priorityClassName?: string): Manifest {
  const { spec } = buildPod(namespaceName, { restartPolicy: "Never", priorityClassName });
  const metadata = { name: createUniqueName("job"), namespace: namespaceName, labels };
  return { apiVersion: "batch/v1", kind: "Job", metadata, spec: { template: { spec } } };
}

function buildLabelledPod(namespaceName: string, labels: object, priorityClassName?: string): Manifest {
  const object = buildPod(namespaceName, { priorityClassName });
  return { ...object, metadata: { ...object.metadata, labels } };
}

function waitForPod(namespaceName: string, labelSelector: string): Promise<Manifest> {
  const list = () => expectSuccess(admin.list("v1", "Pod", namespaceName, { query: { labelSelector } }));
  return waitUntil(async () => (await list()).items[0] ?? false, { what: `a pod with ${labelSelector}` });
}

/** Returns the priority class and value of the Workload that Kueue has created and admitted for an object. */
function waitForWorkloadPriority({ metadata }: Manifest) {
  const read = async () => {
    const { items } = await expectSuccess(admin.list(apiVersion, "Workload", metadata.namespace));
    const workload = items.find((it) => it.metadata.ownerReferences.some(({ uid }) => uid === metadata.uid));
    if (!workload || !isConditionTrue(workload, "Admitted")) return false;
    return { name: workload.spec.priorityClassRef?.name, priority: workload.spec.priority };
  };
  return waitUntil(read, { what: `an admitted Workload for ${metadata.name}`, timeout: 30_000 });
}

const submitWorkload = async (object: Manifest) => waitForWorkloadPriority(await expectSuccess(author.create(object)));
const getExpectedPriority = (name: keyof typeof values) => ({ name, priority: values[name] });

// Kueue's webhook puts a job that names no queue into the LocalQueue called `default`, where there is one.
describe.each([
  { who: "the author", queue: "batch", queued: { [QUEUE_LABEL]: "batch" } },
  { who: "Kueue", queue: "default", queued: {} },
])("where $who names the queue", ({ queue, queued }) => {
  const [ranked, plain, noDefault] = Object.keys(tenants).map((name) => `${name}-${queue}`);
  const getPriorityLabels = (name: string) => ({ ...queued, [WORKLOAD_PRIORITY_LABEL]: name });
  beforeAll(async () => {
    for (const name of Object.keys(tenants)) await createNamespace(`${name}-${queue}`, name, queue);
    await waitForRoutes(cluster.sandbox);
  });

  test("a job's Workload has the default WorkloadPriorityClass, or an allowed one that the job names", async () => {
    expect(await submitWorkload(buildJob(ranked, queued))).toEqual(getExpectedPriority("nightly"));
    expect(await submitWorkload(buildJob(ranked, getPriorityLabels("daily")))).toEqual(getExpectedPriority("daily"));
  });

  test("a WorkloadPriorityClass that is not allowed is denied", async () => {
    await expectDenied({ author, admin }, buildJob(ranked, getPriorityLabels("urgent")), deniedByClassgate, "urgent");
  });

  test("a job cannot be raised to it later", async () => {
    const created = await expectSuccess(author.create(buildJob(ranked, queued)));
    await waitForWorkloadPriority(created);
    const { status, body } = await author.patch(created, { metadata: { labels: getPriorityLabels("urgent") } });
    expect([status, body.reason, body.message]).toEqual([403, "Forbidden", expect.stringMatching(deniedByClassgate)]);
    expect((await expectSuccess(admin.get(created))).metadata.labels[WORKLOAD_PRIORITY_LABEL]).toBe("nightly");
    expect(await waitForWorkloadPriority(created)).toEqual(getExpectedPriority("nightly"));
  });

  test("with no such class, the template's PriorityClass sets the priority, and the Tenant's default overrides the cluster's", async () => {
    expect(await submitWorkload(buildJob(plain, queued))).toEqual(getExpectedPriority("bronze"));
    expect(await submitWorkload(buildJob(plain, queued, "silver"))).toEqual(getExpectedPriority("silver"));
  });

  test("a template's PriorityClass that is not allowed is denied, also where it is the cluster default", async () => {
    await expectDenied({ author, admin }, buildJob(plain, queued, "gold"), deniedByClassgate, "gold");
    await expectDenied({ author, admin }, buildJob(noDefault, queued), deniedByClassgate, "gold");
  });

  test("once Kueue starts a job, its pod has the PriorityClass of its Workload", async () => {
    const created = await expectSuccess(author.create(buildJob(plain, queued)));
    const { spec } = await waitForPod(plain, `job-name=${created.metadata.name}`);
    expect({ name: spec.priorityClassName, priority: spec.priority }).toEqual(await waitForWorkloadPriority(created));
  });

  test("a queued pod's Workload has the default PriorityClass", async () => {
    expect(await submitWorkload(buildLabelledPod(plain, queued))).toEqual(getExpectedPriority("bronze"));
  });

  test("a pod gets the default WorkloadPriorityClass only if its author queued it", async () => {
    const expected = QUEUE_LABEL in queued ? "nightly" : "silver";
    expect(await submitWorkload(buildLabelledPod(ranked, queued, "silver"))).toEqual(getExpectedPriority(expected));
    await expectDenied(
      { author, admin },
      buildLabelledPod(ranked, getPriorityLabels("urgent")),
      deniedByClassgate,
      "urgent",
    );
  });

  test.each(["Deployment", "StatefulSet"])("a queued %s's Workload has the default too", async (kind) => {
    const name = kind.toLowerCase();
    const selector = { matchLabels: { app: name } };
    const template = { metadata: { labels: selector.matchLabels }, spec: buildPod(ranked).spec };
    const metadata = { name, namespace: ranked, labels: queued };
    const created = await expectSuccess(
      author.create({ apiVersion: "apps/v1", kind, metadata, spec: { selector, template } }),
    );
    // Kueue queues a Deployment's pods one by one, and a StatefulSet whole.
    const owner = kind === "Deployment" ? await waitForPod(ranked, `app=${name}`) : created;
    expect(await waitForWorkloadPriority(owner)).toEqual(getExpectedPriority("nightly"));
  });
});

// From 0.20 on, Kueue's webhook writes this class into objects that are not queued. Last, since it changes every priority.
describe("with a WorkloadPriorityClass named default that the Tenant does not allow", () => {
  const namespaceName = "ranked-unqueued";
  beforeAll(async () => {
    await expectSuccess(
      admin.create({ apiVersion, kind: "WorkloadPriorityClass", metadata: { name: "default" }, value: 5000 }),
    );
    await createNamespace(namespaceName, "ranked", "batch");
    await waitForRoutes(cluster.sandbox);
  });

  test.each(["Pod", "Job", "Deployment", "StatefulSet"])(
    "an unqueued %s is admitted and can be updated",
    async (kind) => {
      const name = kind.toLowerCase();
      const selector = { matchLabels: { app: name } };
      const template = { metadata: { labels: selector.matchLabels }, spec: buildPod(namespaceName).spec };
      const metadata = { name, namespace: namespaceName };
      const objects = { Pod: buildPod(namespaceName), Job: buildJob(namespaceName, {}) };
      const object = objects[kind] ?? { apiVersion: "apps/v1", kind, metadata, spec: { selector, template } };
      const created = await expectSuccess(author.create(object));
      await expectSuccess(author.patch(created, { metadata: { labels: { colour: "blue" } } }));
      if (kind !== "Pod")
        await waitForPod(namespaceName, kind === "Job" ? `job-name=${created.metadata.name}` : `app=${name}`);
    },
  );

  test("a queued Job that names the class is denied", async () => {
    const labels = { [QUEUE_LABEL]: "batch", [WORKLOAD_PRIORITY_LABEL]: "default" };
    await expectDenied({ author, admin }, buildJob(namespaceName, labels), deniedByClassgate, '"default"');
  });
});

test("classgate preemptions shows which team's Workload Kueue preempted", async () => {
  const flavors = [{ name: "any", resources: [{ name: "cpu", nominalQuota: 1 }] }];
  const resourceGroups = [{ coveredResources: ["cpu"], flavors }];
  const spec = { namespaceSelector: {}, resourceGroups, preemption: { withinClusterQueue: "LowerPriority" } };
  await expectSuccess(admin.create({ apiVersion, kind: "ClusterQueue", metadata: { name: "small" }, spec }));
  const createJob = async (team: string, className: string) => {
    await expectSuccess(admin.create(buildNamespace(team, undefined, { team })));
    const metadata = { name: "small", namespace: team };
    await expectSuccess(admin.create({ apiVersion, kind: "LocalQueue", metadata, spec: { clusterQueue: "small" } }));
    const job = buildJob(team, { [QUEUE_LABEL]: "small", [WORKLOAD_PRIORITY_LABEL]: className });
    job.spec.template.spec.containers[0].resources = { requests: { cpu: "1" } };
    return expectSuccess(admin.create(job));
  };
  const victim = await createJob("lab", "nightly");
  await waitForWorkloadPriority(victim);
  const preemptor = await createJob("shop", "urgent");
  const readCase = async () => {
    const env = { KUBECONFIG: cluster.sandbox.kubeconfig };
    const { stdout } = await runClassgate(["preemptions", "--group-by", "team", "-o", "json"], { env });
    return JSON.parse(stdout).cases[0] ?? false;
  };
  expect(await waitUntil(readCase, { interval: 500 })).toMatchObject({
    reporter: "kueue",
    verified: true,
    victim: { group: "lab", workload: { kind: "Job", name: victim.metadata.name }, class: "nightly", priority: 10 },
    preemptor: { group: "shop", workload: { kind: "Job", name: preemptor.metadata.name }, class: "urgent" },
  });
});
