// Faults between a pod's reservation and its storage. Validating webhooks run in parallel, so a second one that delays its
// response keeps the API server from storing a pod that Classgate has already admitted.
import { waitForLeader } from "../harness/fault-controls.ts";
import {
  createUniqueName,
  expectSuccess,
  type Replica,
  type Sandbox,
  type Workload,
  waitUntil,
} from "../harness/mod.ts";
import { startWebhook } from "../harness/webhook-server.ts";
import { type Fault, type FaultContext, LEASE_MS, sleepDuringFault } from "./fault.ts";
import { buildLimitedPod } from "./quota-checker.ts";

const HOLD_LABEL = "chaos-hold";
/** The longest that Kubernetes permits. */
const WEBHOOK_TIMEOUT_SECONDS = 30;
const CAPACITY_TIMEOUT_MS = 90_000;

/** Returns the faults of the admission replicas and of the quota controller, which runs in `controllerHost`. */
export function createQuotaFaults(controllerHost: Workload): Fault[] {
  return (["kill", "freeze"] as const).flatMap((verb) => [
    createReservationFault(verb, "admission", "admission", async (sandbox) => sandbox.listReplicas("admission")),
    createReservationFault(verb, "the quota controller", controllerHost, async (sandbox) => [
      await waitForLeader(sandbox, "quota"),
    ]),
  ]);
}

function createReservationFault(
  verb: "kill" | "freeze",
  description: string,
  target: Workload,
  selectVictims: (sandbox: Sandbox) => Promise<Replica[]>,
): Fault {
  return {
    name: `${verb} ${description} between reserving and storing`,
    targets: [target],
    async prepare(context) {
      const { sandbox, checker, ledger, random } = context;
      const victims = await selectVictims(sandbox);
      const releasePods = await holdReservedPods(context);
      return async () => {
        for (const victim of victims) {
          checker.excused.add(victim);
          await victim[verb]();
          if (verb === "kill") ledger.recordKill(victim);
        }
        await sleepDuringFault(random, description === "admission" ? undefined : LEASE_MS);
        const removeWebhook = await releasePods();
        for (const victim of victims) {
          victim.resume();
          victim.launch();
        }
        return removeWebhook;
      };
    },
  };
}

/**
 * Starts two creates and waits until both are reserved. Returns a function that lets the first be stored and the second
 * fail, and then returns the cleanup.
 */
async function holdReservedPods({
  sandbox,
  quotaChecker,
  random,
}: FaultContext): Promise<() => Promise<() => Promise<void>>> {
  const id = createUniqueName("hold");
  const pods = [0, 1].map(() => buildLimitedPod(random, { [HOLD_LABEL]: id }, 2));
  const released = Promise.withResolvers<void>();
  const removeWebhook = await startWebhook(sandbox, {
    kind: "ValidatingWebhookConfiguration",
    name: id,
    resources: ["pods"],
    namespaceLabels: {},
    fields: { timeoutSeconds: WEBHOOK_TIMEOUT_SECONDS, objectSelector: { matchLabels: { [HOLD_LABEL]: id } } },
    async respond({ metadata }) {
      await released.promise;
      return { allowed: metadata.name === pods[0].metadata.name };
    },
  });
  await quotaChecker.deleteAllPods();
  const fitsBoth = () =>
    expectSuccess(sandbox.api.create(buildLimitedPod(random, {}, 4), { query: { dryRun: "All" } }));
  await waitUntil(fitsBoth, { what: "capacity in the quota", timeout: CAPACITY_TIMEOUT_MS, interval: 250 });
  await quotaChecker.waitForRecount(CAPACITY_TIMEOUT_MS);

  // A concurrent fault may restart the API server, which fails both.
  const responses = Promise.allSettled(pods.map((pod) => sandbox.api.create(pod)));
  const areReserved = async () => {
    const reservedNames = Object.values((await quotaChecker.getLedger()).reservations).map(({ name }) => name);
    return pods.every(({ metadata }) => reservedNames.includes(metadata.name));
  };
  await waitUntil(areReserved, { what: `the reservations of ${id}`, interval: 100 });
  return async () => {
    released.resolve();
    const [first] = await responses;
    if (first.status === "fulfilled" && first.value.ok) quotaChecker.counts.quotaDelayedCreates++;
    return removeWebhook;
  };
}
