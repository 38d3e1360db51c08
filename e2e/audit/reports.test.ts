import { expect, test } from "vitest";
import { addTenant } from "../harness/audit.ts";
import { sumMetric } from "../harness/metrics.ts";
import {
  buildNamespace,
  buildPod,
  buildTenant,
  expectSuccess,
  type Json,
  type Manifest,
  waitUntil,
} from "../harness/mod.ts";
import { describeEachRuntime } from "../harness/suites.ts";
import { useAuditSandbox } from "./sandbox.ts";

describeEachRuntime("reports", (runtime) => {
  const context = useAuditSandbox(runtime);

  test("tightening a rule reports existing violations, by workload, and loosening it clears the Report", {
    tags: ["long"],
  }, async () => {
    const { sandbox } = context;
    const { api } = sandbox;
    const name = await addTenant(sandbox, "peat");
    const getScanCount = () => sumMetric(sandbox, "audit", "classgate_audit_scans_total", { result: "done" });
    await expectSuccess(api.create(buildNamespace("peat-clean", "peat")));
    await expectSuccess(api.create(buildNamespace("peat-exempt", "peat", { "classgate.dev/exempt": "" })));
    const gold = { priorityClassName: "gold" };
    const template = (spec: object = {}) => ({
      metadata: { labels: { a: "b" } },
      spec: buildPod(name, { ...gold, ...spec }).spec,
    });
    const create = (object: Manifest, owner?: Json) => {
      const { apiVersion, kind, metadata } = owner ?? {};
      const ownerReferences = owner && [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }];
      return expectSuccess(
        api.create({ ...object, metadata: { namespace: name, ...object.metadata, ownerReferences } }),
      );
    };
    const app = (kind: string, objectName: string, replicas: number) => ({
      apiVersion: "apps/v1",
      kind,
      metadata: { name: objectName },
      spec: { replicas, selector: { matchLabels: { a: "b" } }, template: template() },
    });
    const web = await create(app("Deployment", "web", 1));
    await create(app("ReplicaSet", "web-old", 0), web);
    await create(buildPod(name, gold, "web-new-1"), await create(app("ReplicaSet", "web-new", 1), web));
    await create(app("Deployment", "idle", 0));
    const jobTemplate = { spec: { template: template({ restartPolicy: "Never" }) } };
    await create({
      apiVersion: "batch/v1",
      kind: "CronJob",
      metadata: { name: "nightly" },
      spec: { schedule: "0 0 * * *", jobTemplate },
    });
    await create(buildPod(name, gold, "bare"));
    await expectSuccess(
      api.patch(await create(buildPod(name, gold)), { status: { phase: "Succeeded" } }, { subresource: "status" }),
    );
    await create(buildPod("peat-clean"));
    await create(buildPod("peat-exempt", gold));

    const listReports = async () =>
      (await expectSuccess(api.list("openreports.io/v1alpha1", "Report"))).items.filter(({ metadata }: Json) =>
        metadata.namespace.startsWith("peat"),
      );
    const getViolationCount = () =>
      sumMetric(sandbox, "audit", "classgate_existing_violations", { kind: "PriorityClass" });
    // A harmless change of the rule starts a scan, after which the gauge includes the violations of other tests.
    const initialScanCount = await getScanCount();
    await expectSuccess(
      api.patch(buildTenant("peat"), { spec: { priorityClasses: { allowed: ["gold", "platinum"] } } }),
    );
    await waitUntil(async () => (await getScanCount()) > initialScanCount, { what: "a scan", interval: 200 });
    const before = await getViolationCount();
    await expectSuccess(api.patch(buildTenant("peat"), { spec: { priorityClasses: { allowed: [] } } }));
    const [report, ...others] = await waitUntil(async () => (await listReports()).length > 0 && listReports(), {
      interval: 200,
    });
    expect(others).toEqual([]);
    expect(report).toMatchObject({ metadata: { name: "classgate", namespace: name }, summary: { fail: 6, warn: 0 } });
    const found = report.results.map(({ properties, resources }: Json) => [
      properties.workload,
      resources.map((r: Json) => r.name),
    ]);
    expect(found).toEqual([
      ["Deployment/idle", ["idle"]],
      ["Deployment/web", ["web", "web-new", "web-new-1"]],
      ["CronJob/nightly", ["nightly"]],
      ["Pod/bare", ["bare"]],
    ]);
    expect(report.results[3]).toMatchObject({
      policy: "peat",
      result: "fail",
      message: expect.stringContaining('PriorityClass "gold" is not allowed for tenant "peat"'),
    });
    expect(await getViolationCount()).toBe(before + 6);

    await expectSuccess(api.patch(buildTenant("peat"), { spec: { priorityClasses: { allowed: ["gold"] } } }));
    await waitUntil(async () => (await listReports()).length === 0, { interval: 200 });
    expect(await getViolationCount()).toBe(before);
  });
});
