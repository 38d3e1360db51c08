import { expect, onTestFinished, test } from "vitest";
import {
  ApiClient,
  buildNamespace,
  buildPriorityClass,
  buildTenant,
  createUniqueName,
  expectSuccess,
  tenantLabel,
  waitUntil,
} from "../harness/mod.ts";
import {
  createMemberClient,
  createServiceAccountToken,
  isAuthorized,
  toBearerCredential,
} from "../harness/tenancy-clients.ts";
import {
  createOwnedTenant,
  createTenantWithNamespace,
  expectCreateDenied,
  listBindings,
  roleBinding,
  toUserSubjects,
  waitForTenantStatus,
} from "./fixtures.ts";
import { describeTenancy } from "./sandbox.ts";

const ADMINS = "classgate-owners-admin";
const DELETERS = "classgate-owners-classgate-namespace-owner";
const MANAGED = { "app.kubernetes.io/managed-by": "classgate" };

function getExpectedBindings(names: string): Record<string, string> {
  return { [ADMINS]: `admin: ${names}`, [DELETERS]: `classgate-namespace-owner: ${names}` };
}

describeTenancy("RBAC permissions and status", (getSandbox) => {
  const expectBindings = (home: string, bindings: object) =>
    waitUntil(async () => expect(await listBindings(getSandbox(), home)).toEqual(bindings));

  test("bindings follow the owners, of every kind, and the namespace's label", async () => {
    const sandbox = getSandbox();
    const { name, owner, home } = await createTenantWithNamespace(sandbox);
    const account = "system:serviceaccount:ci:deployer";
    const owners = [
      { kind: "Group", name: "drillers" },
      { kind: "ServiceAccount", name: account },
    ];
    await expectSuccess(sandbox.api.patch(buildTenant(name), { spec: { owners } }));
    await expectBindings(home, getExpectedBindings("drillers, deployer"));
    await waitUntil(async () => !(await isAuthorized(owner, home)));
    expect(await isAuthorized(createMemberClient(sandbox, "anyone", "drillers"), home)).toBe(true);
    expect(await isAuthorized(sandbox.api.as(account), home)).toBe(true);

    const next = await createOwnedTenant(sandbox);
    await expectSuccess(
      sandbox.api.patch(buildNamespace(home), { metadata: { labels: { [tenantLabel]: next.name } } }),
    );
    await expectBindings(home, getExpectedBindings(next.user));
    await waitForTenantStatus(sandbox, name, ({ size }) => size === 0);
    await expectSuccess(sandbox.api.patch(buildNamespace(home), { metadata: { labels: { [tenantLabel]: null } } }));
    await expectBindings(home, {});
  });

  test("a binding is repaired when it is edited, unlabelled, deleted or replaced", async () => {
    const sandbox = getSandbox();
    const { name, user, home } = await createTenantWithNamespace(sandbox);
    const binding = roleBinding(home, ADMINS, "view");
    const externalChanges = [
      () => sandbox.api.patch(binding, { subjects: toUserSubjects("intruder") }),
      () => sandbox.api.patch(binding, { metadata: { labels: null }, subjects: [] }),
      () => sandbox.api.delete(binding),
    ];
    for (const applyChange of externalChanges) {
      await expectSuccess(applyChange());
      await expectBindings(home, getExpectedBindings(user));
    }
    const tenancy = sandbox.getReplica("tenancy");
    await tenancy.stop();
    await expectSuccess(sandbox.api.delete(binding));
    await expectSuccess(sandbox.api.create(binding));
    await expectSuccess(sandbox.api.create(roleBinding(home, "classgate-owners-edit", "edit", MANAGED)));
    await expectSuccess(sandbox.api.create(roleBinding(home, "copied", "edit", MANAGED)));
    await tenancy.start();
    await expectBindings(home, { ...getExpectedBindings(user), copied: "edit: guest" });

    await expectSuccess(sandbox.api.patch(binding, { metadata: { finalizers: ["example.com/hold"] } }));
    await expectSuccess(sandbox.api.delete(buildTenant(name)));
    await expectBindings(home, { [ADMINS]: "admin: ", copied: "edit: guest" });
  });

  test("an owner can delete their namespace, which then leaves the status", async () => {
    const sandbox = getSandbox();
    const { name, owner, home } = await createTenantWithNamespace(sandbox);
    await waitUntil(() => isAuthorized(owner, home, "delete", "namespaces"));
    await expectSuccess(owner.delete(buildNamespace(home)));
    // The namespace controller would take five seconds to start on it.
    const stored = await expectSuccess(sandbox.api.get(buildNamespace(home)));
    await expectSuccess(sandbox.api.replace({ ...stored, spec: {} }, { subresource: "finalize" }));
    expect(await waitForTenantStatus(sandbox, name, ({ size }) => size === 0)).toMatchObject({ namespaces: [] });
  });

  test("Ready names a missing default and a role that is not listed, and recovers", async () => {
    const sandbox = getSandbox();
    const late = createUniqueName("late");
    const owners = [{ kind: "User", name: "ambitious", clusterRoles: ["cluster-admin", "admin"] }];
    const { name } = await createOwnedTenant(sandbox, { owners, priorityClasses: { default: late } });
    const home = createUniqueName("home");
    await expectSuccess(sandbox.api.create(buildNamespace(home, name)));
    const ready = async (reason: string) =>
      (await waitForTenantStatus(sandbox, name, ({ conditions }) => conditions[0].reason === reason)).conditions[0];
    expect(await ready("DefaultMissing")).toMatchObject({ status: "False", message: expect.stringContaining(late) });
    await expectSuccess(sandbox.api.create(buildPriorityClass(late)));
    expect((await ready("RoleNotAllowed")).message).toContain('"cluster-admin"');
    await expectBindings(home, { [ADMINS]: "admin: ambitious" });
    await expectSuccess(sandbox.api.patch(buildTenant(name), { spec: { owners: [] } }));
    expect(await ready("Reconciled")).toMatchObject({ status: "True", observedGeneration: 2 });
    await expectSuccess(sandbox.api.patch(buildTenant(name), { status: { size: 7 } }, { subresource: "status" }));
    await waitForTenantStatus(sandbox, name, ({ size }) => size === 1);
  });

  test("tenancy's own ServiceAccount can bind only listed roles, and only in tenant namespaces", async () => {
    const sandbox = getSandbox();
    const { home } = await createTenantWithNamespace(sandbox);
    const token = await createServiceAccountToken(sandbox, "classgate", "classgate-tenancy");
    const tenancy = new ApiClient({
      server: sandbox.controlPlane.server,
      ca: sandbox.ca,
      ...toBearerCredential(token),
    });
    const binding = (namespace: string, role: string) => roleBinding(namespace, "classgate-probe", role, MANAGED);
    await expectSuccess(tenancy.create(binding(home, "admin"), { query: { dryRun: "All" } }));
    for (const outside of ["default", "kube-system", "classgate"]) {
      await expectCreateDenied(sandbox, tenancy, binding(outside, "admin"), "only in tenant namespaces");
    }
    for (const role of ["cluster-admin", "view"]) {
      await expectCreateDenied(sandbox, tenancy, binding(home, role), "permissions not currently held");
    }
    // RBAC alone would let it bind a role whose permissions it holds.
    const storedBytesBySubject = binding(home, "system:basic-user");
    await expectCreateDenied(
      sandbox,
      tenancy,
      storedBytesBySubject,
      "only the ClusterRoles in global.selfService.roles",
    );
    const everywhere = {
      ...binding(home, "admin"),
      kind: "ClusterRoleBinding",
      metadata: { name: "classgate-probe" },
    };
    await expectCreateDenied(sandbox, tenancy, everywhere, "cannot create resource");
  });

  test("a standby takes over, and writes nothing to a cluster that is idle", { tags: ["long"] }, async () => {
    const sandbox = getSandbox();
    const first = sandbox.getReplica("tenancy");
    const [idle, control] = await Promise.all([createTenantWithNamespace(sandbox), createTenantWithNamespace(sandbox)]);
    const standby = await sandbox.addReplica("tenancy");
    onTestFinished(async () => {
      await standby.stop();
      await first.start();
    });
    const readState = async (replica: typeof first) => {
      const metrics = await replica.scrapeMetrics();
      return {
        leader: metrics.getValue("classgate_leader"),
        backlog: metrics.getValue("classgate_tenancy_backlog"),
        writes: metrics.getValue("classgate_tenancy_writes_total", { result: "ok" }),
      };
    };
    expect(await readState(standby)).toEqual({ leader: 0, backlog: 0, writes: 0 });
    await waitUntil(async () => expect(await readState(first)).toMatchObject({ leader: 1, backlog: 0 }));
    await first.stop();
    await waitUntil(async () => expect(await readState(standby)).toMatchObject({ leader: 1, backlog: 0 }));
    await expectSuccess(sandbox.api.patch(buildTenant(idle.name), { metadata: { labels: { colour: "blue" } } }));
    await expectSuccess(sandbox.api.patch(buildNamespace(idle.home), { metadata: { labels: { colour: "blue" } } }));

    // Positive control: watches are ordered, so these later changes are handled after the two above.
    await expectSuccess(
      sandbox.api.patch(buildTenant(control.name), { status: { size: 7 } }, { subresource: "status" }),
    );
    await waitForTenantStatus(sandbox, control.name, ({ size }) => size === 1);
    await expectSuccess(
      sandbox.api.patch(buildNamespace(control.home), { metadata: { labels: { [tenantLabel]: null } } }),
    );
    await expectBindings(control.home, {});
    await waitForTenantStatus(sandbox, control.name, ({ size }) => size === 0);
    // The control's writes are two status updates and two RoleBinding deletions.
    await waitUntil(async () => expect(await readState(standby)).toEqual({ leader: 1, backlog: 0, writes: 4 }));
  });
});
