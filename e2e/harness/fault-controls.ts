/** Operations on a sandbox's servers that need more than one signal. */
import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Json, type Replica, type Sandbox, sendHttpRequest, type Workload, waitUntil } from "./mod.ts";

/** Returns the workload that runs `service`. */
export function getHostWorkload(sandbox: Sandbox, service: Workload): Workload {
  return sandbox.values.global?.compact ? "admission" : service;
}

/** Waits until every admission replica uses its own watches (`expected` is true) or NATS (false) as its source. */
export async function waitForFailoverState(sandbox: Sandbox, expected: boolean, timeout?: number): Promise<void> {
  for (const replica of sandbox.listReplicas("admission")) {
    await waitUntil(
      async () => (await replica.scrapeMetrics()).getValue("classgate_policy_failover") === Number(expected),
      {
        what: `${replica.name} to use ${expected ? "its own watches" : "NATS"}`,
        interval: 250,
        timeout,
      },
    );
  }
}

/** Returns the replica that reports itself as the leader. `excluded` is not queried, so it may be frozen. */
export function waitForLeader(sandbox: Sandbox, service: Workload, excluded?: Replica): Promise<Replica> {
  const workload = getHostWorkload(sandbox, service);
  const labels = workload === service ? {} : { component: service };
  return waitUntil(
    async () => {
      for (const replica of sandbox.listReplicas(workload).filter((it) => it.running && it !== excluded)) {
        if ((await replica.scrapeMetrics()).getValue("classgate_leader", labels) === 1) return replica;
      }
      return false;
    },
    { what: `a leader of ${service}` },
  );
}

/** Returns the NATS server that leads `stream`. */
export function waitForStreamLeader(sandbox: Sandbox, stream: string): Promise<Replica> {
  return waitUntil(
    async () => {
      const leader = (await getStreamDetails(sandbox)).find(({ name }) => name === stream)?.cluster.leader;
      return sandbox.listReplicas("nats").find(({ name }) => name === leader) ?? false;
    },
    { what: `a leader of ${stream}` },
  );
}

/** Returns every stream, from the first NATS server's monitoring endpoint. */
export async function getStreamDetails(sandbox: Sandbox): Promise<Json[]> {
  const { text } = await sendHttpRequest(`${sandbox.getReplica("nats").healthUrl}/jsz?accounts=true&streams=true`);
  return JSON.parse(text).account_details.flatMap((account: Json) => account.stream_detail ?? []);
}

export async function killAll(sandbox: Sandbox, workload: Workload): Promise<void> {
  await Promise.all(sandbox.listReplicas(workload).map((replica) => replica.kill()));
}

export async function startAll(sandbox: Sandbox, workload: Workload): Promise<void> {
  await Promise.all(sandbox.listReplicas(workload).map((replica) => replica.start()));
}

export function wipeStore(server: Replica): Promise<void> {
  return rm(join(server.root, "data/jetstream"), { recursive: true, force: true });
}

/** Kills NATS and backs its stores up. The function that it returns kills it again, and restores the backup. */
export async function backUpNats(sandbox: Sandbox): Promise<() => Promise<void>> {
  const copy = async (from: string, to: string) => {
    await killAll(sandbox, "nats");
    for (const { root } of sandbox.listReplicas("nats")) await replaceDirectory(join(root, to), join(root, from));
  };
  await copy("data/jetstream", "backup");
  return () => copy("backup", "data/jetstream");
}

/** Backs etcd up. The function that it returns restores the backup, which lowers resource versions. */
export async function backUpEtcd({ controlPlane }: Sandbox): Promise<() => Promise<void>> {
  const { apiServer, etcd, etcdData } = controlPlane;
  const backup = `${etcdData}-backup`;
  const copy = async (from: string, to: string) => {
    await apiServer.kill();
    await etcd.stop();
    await replaceDirectory(to, from);
    await etcd.start();
    await apiServer.start();
  };
  await copy(etcdData, backup);
  return () => copy(backup, etcdData);
}

async function replaceDirectory(directory: string, source: string): Promise<void> {
  await rm(directory, { recursive: true, force: true });
  await cp(source, directory, { recursive: true });
}
