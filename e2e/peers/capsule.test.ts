import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runClassgate, toYamlDocuments } from "../harness/cli.ts";
import {
  type ApiClient,
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  tenantLabel,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import { waitForRoutes } from "../harness/wait-for-routes.ts";
import { type CapsuleCluster, createNamespace, createTenant, startBesideCapsule } from "./capsule.ts";
import { deniedByCapsule, deniedByClassgate, expectDenied } from "./denial.ts";

let cluster: CapsuleCluster;
let admin: ApiClient;
beforeAll(async () => {
  cluster = await startBesideCapsule();
  admin = cluster.sandbox.api;
  for (const [name, value] of Object.entries({ bronze: 100, silver: 1000, gold: 10_000 })) {
    await expectSuccess(admin.create(buildPriorityClass(name, value)));
  }
});
afterAll(() => cluster?.stop());

const createAnnotations = (blocks: object) => ({ annotations: { "classgate.dev/classes": JSON.stringify(blocks) } });
const buildPodWithClass = (namespaceName: string, priorityClassName?: string) =>
  buildPod(namespaceName, { priorityClassName });

/** Creates a Tenant and a namespace of the same name. Returns a client for its owner. */
async function onboardTenant(name: string, spec = {}, metadata = {}): Promise<ApiClient> {
  const owner = await createTenant(admin, name, spec, metadata);
  await createNamespace(owner, name);
  await waitForCacheSync(cluster.sandbox, "namespaces", name);
  await waitForRoutes(cluster.sandbox);
  return owner;
}

async function applyPolicy(name: string, spec: object): Promise<void> {
  await expectSuccess(admin.create(buildClassPolicy(name, spec)));
  await waitForCacheSync(cluster.sandbox, "classpolicies", name);
  await waitForRoutes(cluster.sandbox);
}

async function createPodAndGetPriority(author: ApiClient, namespaceName: string, requestedClass?: string) {
  const { spec } = await expectSuccess(author.create(buildPodWithClass(namespaceName, requestedClass)));
  return [spec.priorityClassName, spec.priority];
}

describe("rules", () => {
  test("a block in spec sets its default and denies other classes, also where Classgate is exempted", async () => {
    const author = await onboardTenant("oil", {
      priorityClasses: { allowed: ["bronze", "silver"], default: "silver" },
    });
    expect(await createPodAndGetPriority(author, "oil")).toEqual(["silver", 1000]);
    expect(await createPodAndGetPriority(author, "oil", "bronze")).toEqual(["bronze", 100]);

    // The API server calls both at once, and reports one denial.
    await expectDenied({ author, admin }, buildPodWithClass("oil", "gold"), /denied the request.*gold/);
    await expectSuccess(
      admin.patch(buildNamespace("oil"), { metadata: { labels: { "classgate.dev/exempt": "true" } } }),
    );
    await waitUntil(() => expectDenied({ author, admin }, buildPodWithClass("oil", "gold"), deniedByCapsule, "gold"));
  });

  test("Classgate alone enforces a block in the annotation, with fields that Capsule's CRD prunes", async () => {
    const blocks = { priorityClasses: { maxValue: 1000, default: "bronze" } };
    const author = await onboardTenant("gas", {}, createAnnotations(blocks));
    expect(await createPodAndGetPriority(author, "gas")).toEqual(["bronze", 100]);
    expect(await createPodAndGetPriority(author, "gas", "silver")).toEqual(["silver", 1000]);
    await expectDenied({ author, admin }, buildPodWithClass("gas", "gold"), deniedByClassgate, "gold");

    const pruned = await expectSuccess(admin.create(buildTenant("pruned", blocks), { query: { dryRun: "All" } }));
    expect(pruned.spec.priorityClasses).toEqual({ default: "bronze" });
  });

  test("with a block in both spec and the annotation, validation warns, and each product enforces its own", async () => {
    const author = await onboardTenant("coal", { priorityClasses: { allowed: ["bronze", "gold"] } });
    const patchResponse = await admin.patch(buildTenant("coal"), {
      metadata: createAnnotations({ priorityClasses: { maxValue: 1000 } }),
    });
    expect(patchResponse.warnings.join()).toContain("classgate.dev/classes");
    await waitForRoutes(cluster.sandbox);

    expect(await createPodAndGetPriority(author, "coal", "bronze")).toEqual(["bronze", 100]);
    await expectDenied({ author, admin }, buildPodWithClass("coal", "silver"), deniedByCapsule, "silver");
    await expectDenied({ author, admin }, buildPodWithClass("coal", "gold"), deniedByClassgate, "gold");
  });

  test("a ClassPolicy governs the Tenants that it selects", async () => {
    await applyPolicy("trial", {
      namespaceSelector: {},
      tenantSelector: { matchLabels: { plan: "trial" } },
      priorityClasses: { maxValue: 100, default: "bronze" },
    });
    const author = await onboardTenant("wind", {}, { labels: { plan: "trial" } });
    expect(await createPodAndGetPriority(author, "wind")).toEqual(["bronze", 100]);
    await expectDenied({ author, admin }, buildPodWithClass("wind", "silver"), deniedByClassgate, "silver", "trial");
    expect(await createPodAndGetPriority(await onboardTenant("solar"), "solar", "gold")).toEqual(["gold", 10_000]);
  });

  test("a ClassPolicy narrows a block in spec, and sets its default only if Capsule sets none", async () => {
    await applyPolicy("narrow", {
      namespaceSelector: { matchLabels: { [tenantLabel]: "peat" } },
      priorityClasses: { maxValue: 100, default: "bronze" },
    });
    const author = await onboardTenant("peat", {
      priorityClasses: { allowed: ["bronze", "silver"], default: "silver" },
    });
    await expectDenied({ author, admin }, buildPodWithClass("peat", "silver"), deniedByClassgate, "silver", "narrow");
    await expectDenied({ author, admin }, buildPodWithClass("peat"), deniedByClassgate, "silver", "narrow");

    const { spec } = await expectSuccess(admin.get(buildTenant("peat")));
    const moved = {
      metadata: createAnnotations({ priorityClasses: spec.priorityClasses }),
      spec: { priorityClasses: null },
    };
    await expectSuccess(admin.patch(buildTenant("peat"), moved));
    await waitForRoutes(cluster.sandbox);
    expect(await waitUntil(() => createPodAndGetPriority(author, "peat"))).toEqual(["bronze", 100]);
  });
});

describe("class rules under spec.rules, which only Capsule evaluates", () => {
  const rules = [{ enforce: { action: "allow", workloads: { classes: { priority: [{ exact: ["bronze"] }] } } } }];
  const runCommand = (args: string[], input?: string) =>
    runClassgate(args, { input, env: { KUBECONFIG: cluster.sandbox.kubeconfig } });
  let author: ApiClient;
  beforeAll(async () => {
    author = await onboardTenant("biogas", { rules });
  });

  test("a pod that Capsule denies is undecided for `check`", async () => {
    await waitUntil(() =>
      expectDenied({ author, admin }, buildPodWithClass("biogas", "gold"), deniedByCapsule, "gold"),
    );
    expect(await createPodAndGetPriority(author, "biogas", "bronze")).toEqual(["bronze", 100]);

    const snapshot = await runCommand(["export", "--tenant", "biogas", "-o", "json"]);
    const input = toYamlDocuments(JSON.parse(snapshot.stdout), buildPodWithClass("biogas", "gold"));
    expect(await runCommand(["check", "-"], input)).toMatchObject({
      code: 3,
      stdout: expect.stringMatching(/undecided: Pod biogas\/.*spec\.rules/),
    });
  });

  test("`doctor` names the Tenant in a warning", async () => {
    expect((await runCommand(["doctor"])).stdout).toMatch(/warning.*capsule(?=.*spec\.rules)(?=.*biogas)/);
  });
});

describe("namespaces", () => {
  const labelling = { namespaceOptions: { additionalMetadataList: [{ labels: { stage: "test" } }] } };
  beforeAll(() =>
    applyPolicy("test-stage", {
      namespaceSelector: { matchLabels: { stage: "test" } },
      priorityClasses: { maxValue: 100 },
    }),
  );

  test("Capsule puts a member's namespace into their Tenant, and Classgate leaves the status to it", async () => {
    await onboardTenant("tide");
    expect((await expectSuccess(admin.get(buildNamespace("tide")))).metadata.labels[tenantLabel]).toBe("tide");
    const { status, metadata } = await expectSuccess(admin.get(buildTenant("tide")));
    expect(status.namespaces).toEqual(["tide"]);
    const writers = metadata.managedFields.filter(({ subresource }) => subresource === "status");
    expect(writers.map(({ manager }) => manager)).toEqual(["capsule"]);
  });

  test("Capsule's controller can add a label that a ClassPolicy, ClassGrant or ClassQuota reads", async () => {
    const author = await onboardTenant("hydro");
    await expectSuccess(admin.patch(buildTenant("hydro"), { spec: labelling }));
    await waitUntil(
      async () => (await expectSuccess(admin.get(buildNamespace("hydro")))).metadata.labels.stage === "test",
    );
    await waitUntil(() =>
      expectDenied({ author, admin }, buildPodWithClass("hydro", "gold"), deniedByClassgate, "test-stage"),
    );
  });

  test("on a new namespace such a label counts as the member's, while one that no policy selects on passes", async () => {
    const author = await createTenant(admin, "wave", labelling);
    const guardMessage = "a label that a ClassPolicy, ClassGrant or ClassQuota reads: stage";
    await waitUntil(() => expectDenied({ author, admin }, buildNamespace("wave"), guardMessage), { timeout: 20_000 });

    const additionalMetadataList = [{ labels: { team: "wave" } }];
    await expectSuccess(admin.patch(buildTenant("wave"), { spec: { namespaceOptions: { additionalMetadataList } } }));
    expect((await createNamespace(author, "wave")).metadata.labels.team).toBe("wave");
  });
});
