import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { changesJournal, policyJournal } from "@classgate/bus";
import { backUpNats, killAll, startAll, waitForFailoverState, wipeStore } from "../harness/fault-controls.ts";
import { fillJournal } from "./bus.ts";
import { defineFault, defineSlowFault, type Fault, sleepDuringFault } from "./fault.ts";

const journals = [
  ["watcher", changesJournal],
  ["policy-cache", policyJournal],
] as const;

export const natsFaults: readonly Fault[] = [
  defineFault("stop all of NATS", "nats", async ({ sandbox, random }) => {
    await killAll(sandbox, "nats");
    await sleepDuringFault(random);
  }),

  defineSlowFault("stop NATS for minutes", "nats", async ({ sandbox, checker, random }) => {
    await killAll(sandbox, "nats");
    await waitForFailoverState(sandbox, true, 180_000);
    // After the failover, the normal lag limit applies to admission.
    checker.disrupted.delete("nats");
    await sleep(random.nextInteger(120_000, 150_000));
    checker.disrupted.set("nats", performance.now());
  }),

  defineFault("start an admission replica while NATS is down", ["nats", "admission"], async (context) => {
    const { sandbox, random, checker, ledger } = context;
    const replica = random.pick(sandbox.listReplicas("admission"));
    checker.excused.add(replica);
    await Promise.all([killAll(sandbox, "nats"), replica.kill()]);
    ledger.recordKill(replica);
    await replica.start();
  }),

  {
    name: "wipe NATS's stores",
    targets: ["nats"],
    async prepare({ sandbox, ledger }) {
      await ledger.verify();
      return async () => {
        await killAll(sandbox, "nats");
        await Promise.all(sandbox.listReplicas("nats").map(wipeStore));
        ledger.recordWipe();
      };
    },
  },

  {
    name: "restore NATS's stores to an older copy while the watcher is down",
    targets: ["nats", "watcher"],
    async prepare({ sandbox, ledger, random }) {
      await ledger.verify();
      return async () => {
        const restore = await backUpNats(sandbox);
        await startAll(sandbox, "nats");
        // Long enough for the journals to be rewritten.
        await sleep(random.nextInteger(6000, 9000));
        await killAll(sandbox, "watcher");
        await restore();
        ledger.recordWipe();
        await startAll(sandbox, "nats");
        await sleepDuringFault(random);
      };
    },
  },

  ...journals.map(([owner, journal]) =>
    defineFault(`fill the journal of the ${owner}`, ["nats", owner], async ({ sandbox }) => {
      await killAll(sandbox, owner);
      await fillJournal(sandbox, owner, journal);
    }),
  ),

  defineFault("wipe one NATS server's store", "nats", async ({ sandbox, random }) => {
    const server = random.pick(sandbox.listReplicas("nats"));
    await server.kill();
    await wipeStore(server);
    await sleepDuringFault(random);
  }),

  defineFault("exhaust NATS's storage quota", "nats", async ({ sandbox, random }) => {
    const servers = sandbox.listReplicas("nats");
    await killAll(sandbox, "nats");
    for (const { root } of servers) {
      const file = join(root, "etc/nats/config/nats.conf");
      await writeFile(file, (await readFile(file, "utf8")).replace(/max_file_store: .*/, "max_file_store: 1024"));
    }
    for (const server of servers) server.launch();
    await sleepDuringFault(random);
    await killAll(sandbox, "nats");
    await sandbox.syncVolumes();
  }),

  defineFault("fail a NATS server's disk writes", "nats", async ({ sandbox, random }) => {
    const server = random.pick(sandbox.listReplicas("nats"));
    execFileSync("prlimit", [`--pid=${server.pid}`, "--fsize=0"]);
    await sleepDuringFault(random);
    await server.kill();
  }),
];
