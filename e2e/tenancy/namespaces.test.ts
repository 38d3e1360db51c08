import { expect, test } from "vitest";
import {
  type ApiClient,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  createUniqueName,
  expectSuccess,
  type Manifest,
  tenantLabel,
  waitUntil,
} from "../harness/mod.ts";
import { createMemberClient, isAuthorized } from "../harness/tenancy-clients.ts";
import {
  buildClaim,
  buildIngress,
  createOwnedTenant,
  createTenantWithNamespace,
  expectCreateDenied,
  expectStatus,
  ingressClass,
  listBindings,
  roleBinding,
  storageClass,
  toUserSubjects,
  waitForTenantStatus,
} from "./fixtures.ts";
import { describeTenancy } from "./sandbox.ts";

async function createAndGetTenant(client: ApiClient, object: Manifest): Promise<string> {
  return (await expectSuccess(client.create(object))).metadata.labels[tenantLabel];
}

describeTenancy("self-service namespaces", (getSandbox) => {
  test("a client written for Capsule deploys, re-creates its Tenant from what it read, and deploys again", async () => {
    const sandbox = getSandbox();
    const [name, gold, other] = [createUniqueName("oil"), createUniqueName("gold"), createUniqueName("other")];
    for (const created of [
      buildPriorityClass(gold),
      buildPriorityClass(other),
      storageClass(gold),
      ingressClass(gold),
    ]) {
      await expectSuccess(sandbox.api.create(created));
    }
    const rule = { allowed: [gold], default: gold };
    let manifest = buildTenant(name, {
      owners: [{ kind: "User", name: "capsule-user", clusterRoles: ["admin", "capsule-namespace-deleter"] }],
      priorityClasses: rule,
      storageClasses: rule,
      ingressOptions: { allowedClasses: rule, hostnameCollisionScope: "Disabled" },
      resourceQuotas: { scope: "Tenant" },
      networkPolicies: {},
    });
    const owner = createMemberClient(sandbox, "capsule-user");
    const created: Manifest[] = [];

    for (const home of [createUniqueName("first"), createUniqueName("second")]) {
      await expectSuccess(sandbox.api.create(manifest));
      await expectSuccess(owner.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: home } }));
      await expectCreateDenied(
        sandbox,
        sandbox.api,
        buildPod(home, { priorityClassName: other }),
        `Use one of: ${gold}`,
      );
      const status = await waitForTenantStatus(sandbox, name, ({ namespaces }) => namespaces.includes(home));
      expect(status).toMatchObject({ state: "Active", conditions: [{ type: "Ready", status: "True" }] });
      // The status is written after the bindings, here and in the namespace that outlived the Tenant.
      for (const each of status.namespaces) {
        expect((await listBindings(sandbox, each))["classgate-owners-admin"]).toBe("admin: capsule-user");
      }
      await waitUntil(() => isAuthorized(owner, home, "delete", "namespaces"));
      await waitUntil(() => isAuthorized(owner, home));
      const objects = await Promise.all(
        [buildPod(home), buildClaim(home), buildIngress(home)].map((one) => expectSuccess(owner.create(one))),
      );
      expect(objects.map(({ spec }) => spec)).toMatchObject([
        { priorityClassName: gold },
        { storageClassName: gold },
        { ingressClassName: gold },
      ]);
      created.push(buildNamespace(home), ...objects, await expectSuccess(owner.create(roleBinding(home, "guests"))));

      manifest = await expectSuccess(sandbox.api.get(buildTenant(name)));
      delete manifest.metadata.resourceVersion;
      await expectSuccess(sandbox.api.delete(manifest));
      await waitUntil(async () => expect(await listBindings(sandbox, home)).toEqual({ guests: "admin: guest" }));
      await waitUntil(async () => !(await isAuthorized(owner, home)));
    }
    for (const object of created) {
      expect((await expectSuccess(sandbox.api.get(object))).metadata.deletionTimestamp).toBeUndefined();
    }
  });

  test("a namespace joins the labelled Tenant, else the only one, else the longest prefix", async () => {
    const sandbox = getSandbox();
    const { name: short, user, owner } = await createOwnedTenant(sandbox);
    expect(await createAndGetTenant(owner, { ...buildNamespace(""), metadata: { generateName: "any-" } })).toBe(short);
    const long = `${short}-dev`;
    await expectSuccess(sandbox.api.create(buildTenant(long, { owners: toUserSubjects(user) })));
    expect(await createAndGetTenant(owner, buildNamespace(`${long}-a`))).toBe(long);
    expect(await createAndGetTenant(owner, buildNamespace(`${short}-devil`))).toBe(short);
    expect(await createAndGetTenant(owner, buildNamespace(`${long}-b`, short))).toBe(short);
    await expectCreateDenied(
      sandbox,
      owner,
      buildNamespace(createUniqueName("ns")),
      `owns ${short}, ${long}. Choose one with the label`,
    );
  });

  test("forceTenantPrefix holds with and without a label", async () => {
    const sandbox = getSandbox();
    const { name, owner } = await createOwnedTenant(sandbox, { forceTenantPrefix: true });
    await expectCreateDenied(sandbox, owner, buildNamespace(createUniqueName("ns")), `start with "${name}-"`);
    await expectCreateDenied(sandbox, owner, buildNamespace(createUniqueName("ns"), name), `start with "${name}-"`);
    expect(await createAndGetTenant(owner, { ...buildNamespace(""), metadata: { generateName: `${name}-` } })).toBe(
      name,
    );
  });

  test("another tenant's label, no Tenant, and reserved keys and names are denied", async () => {
    const sandbox = getSandbox();
    const { owner } = await createOwnedTenant(sandbox);
    const { name: foreign } = await createOwnedTenant(sandbox);
    const labelled = (labels: Record<string, string>) => buildNamespace(createUniqueName("ns"), undefined, labels);
    const annotated = labelled({});
    annotated.metadata.annotations = { "scheduler.alpha.kubernetes.io/node-selector": "" };
    for (const label of [foreign, "no-such-tenant", ""]) {
      await expectCreateDenied(
        sandbox,
        owner,
        labelled({ [tenantLabel]: label }),
        `does not own a Tenant named "${label}"`,
      );
    }
    await expectCreateDenied(sandbox, createMemberClient(sandbox, "nobody"), labelled({}), "owns no Tenant");
    await expectCreateDenied(
      sandbox,
      owner,
      labelled({ "pod-security.kubernetes.io/enforce": "privileged" }),
      "reserved",
    );
    await expectCreateDenied(sandbox, owner, labelled({ "classgate.dev/exempt": "true" }), "classgate.dev/exempt");
    await expectCreateDenied(sandbox, owner, annotated, "is reserved");
    await expectCreateDenied(sandbox, owner, buildNamespace("kube-mine"), 'The name "kube-mine" is reserved');
    expectStatus(await owner.create(buildNamespace("classgate")), 403, "Forbidden", "is reserved");
    await expectCreateDenied(sandbox, sandbox.api.as("outsider"), labelled({}), "cannot create resource");
  });

  test("an owner who was removed a moment ago cannot add a namespace, although the cache is stale", async () => {
    const sandbox = getSandbox();
    const { name, owner } = await createTenantWithNamespace(sandbox);
    sandbox.proxy.watchDelay = 2000;
    try {
      await expectSuccess(sandbox.api.patch(buildTenant(name), { spec: { owners: toUserSubjects("successor") } }));
      await expectCreateDenied(sandbox, owner, buildNamespace(createUniqueName("ns"), name), "does not own");
      const fresh = await createOwnedTenant(sandbox);
      expect(await createAndGetTenant(fresh.owner, buildNamespace(createUniqueName("ns")))).toBe(fresh.name);
    } finally {
      sandbox.proxy.watchDelay = 0;
    }
  });

  test("an owner who may edit the namespace cannot relabel it through any subresource, also with admission down", {
    tags: ["long"],
  }, async () => {
    const sandbox = getSandbox();
    const { name, user, owner, home } = await createTenantWithNamespace(sandbox);
    const editor = { ...roleBinding(home, "editors", "cluster-admin"), subjects: toUserSubjects(user) };
    await expectSuccess(sandbox.api.create(editor));
    await waitUntil(() => isAuthorized(owner, home, "update", "namespaces"));
    const changes = [
      { [tenantLabel]: "other" },
      { [tenantLabel]: undefined },
      { "classgate.dev/exempt": "true" },
      { "pod-security.kubernetes.io/enforce": "privileged" },
    ];
    const expectRelabelDenied = async () => {
      for (const options of [{}, { subresource: "status" }, { subresource: "finalize" }]) {
        const relabel = async (labels: object) => {
          const stored = await expectSuccess(sandbox.api.get(buildNamespace(home)));
          Object.assign(stored.metadata.labels, labels);
          return owner.replace(stored, options);
        };
        for (const change of changes) expectStatus(await relabel(change), 403, "Forbidden", "set, change or remove");
        await expectSuccess(relabel({ colour: createUniqueName("blue") }));
      }
      const { labels } = (await expectSuccess(sandbox.api.get(buildNamespace(home)))).metadata;
      expect(labels).toEqual({
        [tenantLabel]: name,
        "kubernetes.io/metadata.name": home,
        colour: expect.any(String),
      });
    };

    await expectRelabelDenied();
    await sandbox.getReplica("admission").stop();
    try {
      await expectRelabelDenied();
      const desired = buildNamespace(createUniqueName("ns"), name);
      expectStatus(await owner.create(desired), 500, "InternalError", "namespaces.classgate.dev");
      expect((await sandbox.api.get(desired)).status).toBe(404);
    } finally {
      await sandbox.getReplica("admission").start();
    }
  });
});
