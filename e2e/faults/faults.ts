import { getStreamDetails, killAll, waitForLeader, waitForStreamLeader } from "../harness/fault-controls.ts";
import type { Replica, ServiceName, Workload } from "../harness/mod.ts";
import { apiFaults } from "./api-faults.ts";
import type { Preset } from "./campaign.ts";
import { defineFault, type Fault, type FaultContext, LEASE_MS, sleepDuringFault } from "./fault.ts";
import { natsFaults } from "./nats-faults.ts";
import { policyFaults } from "./policy-faults.ts";
import { createQuotaFaults } from "./quota-faults.ts";

type ReplicaSelector = (context: FaultContext) => Promise<Replica>;

function createKillAndFreezeFaults(
  description: string,
  target: Workload,
  selectReplica: ReplicaSelector,
  takeoverMs?: number,
): Fault[] {
  const createFault = (verb: "kill" | "freeze"): Fault => ({
    name: `${verb} ${description}`,
    targets: [target],
    async prepare(context) {
      const victim = await selectReplica(context);
      return async () => {
        context.checker.excused.add(victim);
        await victim[verb]();
        if (verb === "kill") context.ledger.recordKill(victim);
        await sleepDuringFault(context.random, takeoverMs);
        victim.resume();
        victim.launch();
      };
    },
  });
  return [createFault("kill"), createFault("freeze")];
}

const createLeaderFaults = (service: ServiceName) =>
  createKillAndFreezeFaults(`the active ${service}`, service, ({ sandbox }) => waitForLeader(sandbox, service));

const createRoutesControllerFaults = (host: Workload) =>
  createKillAndFreezeFaults("the routes controller", host, ({ sandbox }) => waitForLeader(sandbox, "routes"), LEASE_MS);

const createReplicaFaults = (service: ServiceName) =>
  createKillAndFreezeFaults(`a replica of ${service}`, service, async ({ sandbox, random }) =>
    random.pick(sandbox.listReplicas(service)),
  );

async function pickStreamLeader({ sandbox, random }: FaultContext): Promise<Replica> {
  const streams = (await getStreamDetails(sandbox)).map(({ name }) => name).sort();
  return await waitForStreamLeader(sandbox, random.pick(streams));
}

const createOutageFault = (service: ServiceName) =>
  defineFault(`kill every ${service}`, service, async ({ sandbox, checker, ledger, random }) => {
    for (const replica of sandbox.listReplicas(service)) checker.excused.add(replica);
    await killAll(sandbox, service);
    for (const replica of sandbox.listReplicas(service)) ledger.recordKill(replica);
    await sleepDuringFault(random);
  });

export function listFaults(preset: Preset): readonly Fault[] {
  const common = [...createReplicaFaults("admission"), createOutageFault("admission"), ...apiFaults, ...policyFaults];
  if (preset === "compact")
    return [...common, ...createRoutesControllerFaults("admission"), ...createQuotaFaults("admission")];
  return [
    ...common,
    ...createRoutesControllerFaults("routes"),
    ...createQuotaFaults("quota"),
    ...["watcher", "policy-cache", "tenancy"].flatMap(createLeaderFaults),
    ...["catalog", "audit"].flatMap(createReplicaFaults),
    ...["watcher", "policy-cache", "routes"].map(createOutageFault),
    ...createKillAndFreezeFaults("a NATS leader", "nats", pickStreamLeader),
    ...natsFaults,
  ];
}
