import { once } from "node:events";
import { get } from "node:https";
import { createInterface } from "node:readline";
import { KubeClient } from "@classgate/kube";
import { loadPolicy } from "@classgate/policy-source";
import { encodeReport, listRuleGenerationIds, REPORT_NAME } from "@classgate/routes";
import { expect, onTestFinished, test } from "vitest";
import {
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  buildPriorityClass,
  buildTenant,
  createUniqueName,
  expectSuccess,
  type Json,
  type Manifest,
  waitUntil,
} from "../harness/mod.ts";
import { PRIORITY_CLASSES } from "../harness/tenancy-clients.ts";
import { createOwnedTenant, waitForReadyReason, waitForTenantStatus } from "./fixtures.ts";
import { describeTenancy } from "./sandbox.ts";

describeTenancy("policies and grants", (getSandbox) => {
  test("status and the catalog show a grant, and follow its expiry with no other change", async () => {
    const sandbox = getSandbox();
    const [granted, home] = [createUniqueName("granted"), createUniqueName("home")];
    const { name, user } = await createOwnedTenant(sandbox, { priorityClasses: {} });
    await expectSuccess(sandbox.api.create(buildPriorityClass(granted)));
    await expectSuccess(sandbox.api.create(buildNamespace(home, name)));
    const url = `${sandbox.getReplica("catalog").url}${PRIORITY_CLASSES}?watch=true`;
    const [response] = await once(
      get(url, { ca: sandbox.ca, ...(await sandbox.issueClientCertificate(user)) }),
      "response",
    );
    onTestFinished(() => void response.destroy());
    const events: Json[] = [];
    createInterface({ input: response })
      .on("line", (line) => events.push(JSON.parse(line)))
      .on("error", () => {});

    const grant = buildClassGrant(name, { namespaces: [home], priorityClasses: [granted], reason: "A launch" });
    await expectSuccess(sandbox.api.create(grant));
    expect(await waitForTenantStatus(sandbox, name, ({ grants }) => grants !== undefined)).toMatchObject({
      classes: { priorityClasses: { allowed: [granted] }, priority: [granted] },
      grants: [name],
    });
    await waitForReadyReason(sandbox, grant, "Reconciled");
    await waitUntil(() => events.length > 0);
    expect(events).toMatchObject([
      { type: "ADDED", object: { metadata: { annotations: { "classgate.dev/grant": name } } } },
    ]);

    await expectSuccess(sandbox.api.patch(grant, { spec: { expires: new Date(Date.now() + 1000).toISOString() } }));
    expect(await waitForReadyReason(sandbox, grant, "Expired")).toMatchObject({ status: "False" });
    const { classes } = await waitForTenantStatus(sandbox, name, ({ grants }) => !grants);
    expect(classes).toEqual({ priorityClasses: { allowed: [] } });
    await waitUntil(() => events.at(-1).type === "DELETED");
  });

  test("Ready waits for the routes of its generation, and a policy counts its namespaces", async () => {
    const sandbox = getSandbox();
    const { name } = await createOwnedTenant(sandbox);
    const report: Manifest = {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: REPORT_NAME, namespace: "classgate" },
    };
    const kube = new KubeClient({ kubeconfig: sandbox.kubeconfig });
    // No routes service runs here, so the test writes its report.
    const writeRoutesReport = async () => {
      const applied = listRuleGenerationIds(await loadPolicy(kube));
      const counts = { entries: 0, sentNamespaces: 0, unroutedGrants: 0 };
      const data = encodeReport({ ...counts, nativeDefaults: "off", applied, configurations: new Set(), errors: {} });
      await expectSuccess(sandbox.api.patch(report, { data }));
    };
    const policy = buildClassPolicy(name, {
      namespaceSelector: { matchLabels: { group: name } },
      priorityClasses: {},
    });
    await sandbox.api.create(report);
    onTestFinished(async () => {
      kube.close();
      await expectSuccess(sandbox.api.patch(report, { data: null }));
      await expectSuccess(sandbox.api.delete(policy));
    });
    await expectSuccess(sandbox.api.create(policy));
    await writeRoutesReport();
    expect(await waitForReadyReason(sandbox, policy, "Reconciled")).toMatchObject({
      message: "applied, but selects no namespace",
    });
    await expectSuccess(sandbox.api.create(buildNamespace(createUniqueName("home"), name, { group: name })));
    await waitUntil(async () => (await expectSuccess(sandbox.api.get(policy))).status.size === 1);
    expect(await waitForTenantStatus(sandbox, name, ({ policies }) => policies !== undefined)).toMatchObject({
      policies: [name],
    });

    await expectSuccess(sandbox.api.patch(buildTenant(name), { spec: { storageClasses: {} } }));
    // This later change is reported first.
    await expectSuccess(sandbox.api.create(buildNamespace(createUniqueName("home"), undefined, { group: name })));
    await waitUntil(async () => (await expectSuccess(sandbox.api.get(policy))).status.size === 2);
    const { conditions } = (await expectSuccess(sandbox.api.get(buildTenant(name)))).status;
    expect(conditions[0]).not.toMatchObject({ status: "True", observedGeneration: 2 });
    await writeRoutesReport();
    expect(await waitForReadyReason(sandbox, buildTenant(name), "Reconciled")).toMatchObject({
      observedGeneration: 2,
    });
  });

  test("status names the namespaces that Capsule's ownerReferences would delete with a Tenant", async () => {
    const sandbox = getSandbox();
    const { name } = await createOwnedTenant(sandbox);
    const { apiVersion, kind, metadata } = await expectSuccess(sandbox.api.get(buildTenant(name)));
    const home = buildNamespace(createUniqueName("home"));
    await expectSuccess(
      sandbox.api.create({
        ...home,
        metadata: { ...home.metadata, ownerReferences: [{ apiVersion, kind, name, uid: metadata.uid }] },
      }),
    );
    const { conditions } = await waitForTenantStatus(sandbox, name, (status) => status.conditions.length === 2);
    expect(conditions[1]).toMatchObject({
      type: "OwnsNamespaces",
      message: expect.stringContaining(home.metadata.name),
    });
    await expectSuccess(sandbox.api.patch(home, { metadata: { ownerReferences: null } }));
    await waitForTenantStatus(sandbox, name, (status) => status.conditions.length === 1);
  });
});
