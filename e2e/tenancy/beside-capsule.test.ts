/** @module-tag long */
import { expect, onTestFinished, test } from "vitest";
import {
  buildClassGrant,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  pipeline,
  startTestSandbox,
} from "../harness/mod.ts";
import { getKubectlCommand, runCommand, toUserSubjects, waitForReadyReason } from "./fixtures.ts";

test("beside Capsule, the catalog follows the annotation and Capsule's owners, and only grants get a status", async () => {
  const sandbox = await startTestSandbox({
    services: [...pipeline, "catalog", "tenancy"],
    presets: ["beside-capsule"],
  });
  onTestFinished(() => sandbox.stop());
  for (const [name, value] of Object.entries({ low: 10, high: 1000 })) {
    await expectSuccess(sandbox.api.create(buildPriorityClass(name, value)));
  }
  const oil = buildTenant("oil", { namespaceOptions: { quota: 3 } });
  oil.metadata.annotations = { "classgate.dev/classes": "priorityClasses: {maxValue: 100, default: low}" };
  await expectSuccess(sandbox.api.create(oil));
  const status = { owners: toUserSubjects("alice") };
  await expectSuccess(sandbox.api.patch(oil, { status }, { subresource: "status" }));

  const kubeconfig = sandbox.writeKubeconfig("alice", await sandbox.issueClientCertificate("alice"));
  const table = await runCommand(await getKubectlCommand(sandbox, kubeconfig), "get", "pc", "--no-headers");
  expect(table).toMatch(/^low +10 +PreemptLowerPriority +true +\w+\n$/);

  const grant = buildClassGrant("launch", { tenants: ["oil"], priorityClasses: ["high"], reason: "A launch" });
  await expectSuccess(sandbox.api.create(grant));
  expect(await waitForReadyReason(sandbox, grant, "Reconciled")).toMatchObject({ status: "True" });
  expect(await runCommand(await getKubectlCommand(sandbox, kubeconfig), "get", "pc")).toMatch(
    / GRANT\nhigh .* launch\nlow /,
  );
  expect((await expectSuccess(sandbox.api.get(oil))).status).toEqual(status);
});
