/** @module-tag long */
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Loop } from "../harness/loop.ts";
import {
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  pipeline,
  type Sandbox,
  waitForCacheSync,
} from "../harness/mod.ts";
import { runCampaign, startRedundantSandbox } from "./campaign.ts";
import { listFaults } from "./faults.ts";

const installations = [
  {
    preset: "full",
    runtime: "node",
    workloads: ["nats", ...pipeline, "routes", "quota", "audit"],
    names: [
      "freeze the active watcher",
      "kill the active policy-cache",
      "kill a NATS leader",
      "freeze the routes controller",
      "kill a replica of admission",
      "kill the quota controller between reserving and storing",
      "fail watch clients' requests with 429",
    ],
  },
  {
    preset: "compact",
    runtime: "deno",
    workloads: ["admission"],
    names: ["freeze the routes controller", "fail watch clients' requests with 410"],
  },
] as const;

for (const { preset, runtime, workloads, names } of installations)
  describe(`${preset} on ${runtime}`, () => {
    let sandbox: Sandbox;
    beforeAll(async () => {
      const values = { admission: { shutdownDelay: 1 } };
      sandbox = await startRedundantSandbox(preset, { services: workloads, runtime, values });
    });
    afterAll(() => sandbox?.stop());

    test("a seeded run of faults produces no incorrect response and loses no audit event", {
      timeout: 600_000,
    }, async () => {
      const faults = listFaults(preset).filter(({ name }) => names.includes(name));
      const count = names.length;
      // The lag allows for a loaded machine. `npm run chaos` limits it to a second.
      const result = await runCampaign(sandbox, { seed: "short", faults, count, together: 2 * count, lagMs: 15_000 });

      expect(result.violations).toEqual([]);
      expect(result.faults).toBe(names.length);
      for (const counter of ["writes", "responses", "creates", "entries", "auditEvents", "quotaRevisions"]) {
        expect(result[counter], counter).toBeGreaterThan(10);
      }
    });

    test("rolling every workload under load fails no admission", { timeout: 300_000 }, async () => {
      const { api } = sandbox;
      await expectSuccess(api.create(buildPriorityClass("rolled")));
      await expectSuccess(api.create(buildTenant("rolled", { priorityClasses: { default: "rolled" } })));
      await expectSuccess(api.create(buildNamespace("rolled", "rolled")));
      await waitForCacheSync(sandbox, "tenants", "rolled");
      await waitForCacheSync(sandbox, "namespaces", "rolled");

      const outcomes = [];
      const create = async () => {
        const { body } = await api.create(buildPod("rolled"), { query: { dryRun: "All" } });
        outcomes.push(body.spec?.priorityClassName ?? body.message);
      };
      const load = Array.from({ length: 4 }, () => new Loop(create, 10).start());
      const restartReplicas = async (workload) => {
        for (const replica of sandbox.listReplicas(workload)) {
          const code = await replica.stop();
          if (workload !== "nats") expect(code, `the exit code of ${replica.name}`).toBe(0);
          await replica.start();
        }
      };
      await Promise.all(workloads.map(restartReplicas)).finally(() => Promise.all(load.map((loop) => loop.stop())));

      expect(new Set(outcomes)).toEqual(new Set(["rolled"]));
      expect(outcomes.length).toBeGreaterThan(20);
    });
  });
