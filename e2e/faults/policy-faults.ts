// Faults that store many ClassPolicies. They select none of the model's namespaces, so no expected response changes.
import { setTimeout as sleep } from "node:timers/promises";
import { getGenerationId } from "@classgate/routes";
import { killAll } from "../harness/fault-controls.ts";
import { createAll, createOwnKeyPolicies, removeAll } from "../harness/large-objects.ts";
import { expectSuccess, waitUntil } from "../harness/mod.ts";
import { getReport, waitForRoutes } from "../harness/wait-for-routes.ts";
import { createWorkloads } from "../harness/workloads.ts";
import { UNSELECTED } from "./cluster-mutator.ts";
import { defineSlowFault, type Fault, sleepDuringFault } from "./fault.ts";

/** Compiling the entries of 300 new policies saturates an API server on two cores, and every write then takes seconds. */
const BULK_LAG_MS = 10_000;
const HOLD_MS = 15_000;

export const policyFaults: readonly Fault[] = [
  // It has no target, so once the policies are applied, every change has the normal deadline.
  defineSlowFault("add 300 policies on their own label keys", [], async ({ sandbox, checker }) => {
    const policies = createOwnKeyPolicies("many", 300);
    checker.bulkLagMs = BULK_LAG_MS;
    await createAll(sandbox.api, policies);
    await waitUntil(
      async () => {
        const { metadata } = await expectSuccess(sandbox.api.get(policies.at(-1)));
        return (await getReport(sandbox.api))?.applied.has(getGenerationId(metadata));
      },
      { what: "the routes to include the 300 policies", timeout: 300_000, interval: 500 },
    );
    checker.bulkLagMs = 0;
    await sleep(HOLD_MS);
    return () => removeAll(sandbox.api, policies);
  }),

  {
    name: "kill every admission with 5 or 50 policies on their own label keys",
    targets: ["admission"],
    async prepare({ sandbox, checker, ledger, random }) {
      const policies = createOwnKeyPolicies("few", random.pick([5, 50]));
      await createAll(sandbox.api, policies);
      await waitForRoutes(sandbox);
      return async () => {
        for (const replica of sandbox.listReplicas("admission")) checker.excused.add(replica);
        await killAll(sandbox, "admission");
        for (const replica of sandbox.listReplicas("admission")) ledger.recordKill(replica);
        for (const object of createWorkloads(UNSELECTED)) {
          const failure = await sandbox.api.create(object, { query: { dryRun: "All" } }).then(
            ({ ok, body }) => (ok ? undefined : String(body.message)),
            (error: Error) => error.message,
          );
          // A concurrent fault of the API server can cause any error but a call of the webhook.
          if (failure !== undefined && (!checker.disrupted.has("api") || /webhook/.test(failure)))
            checker.violations.push(`creating a ${object.kind} in namespace ${UNSELECTED} failed: ${failure}`);
        }
        await sleepDuringFault(random);
        return () => removeAll(sandbox.api, policies);
      };
    },
  },
];
