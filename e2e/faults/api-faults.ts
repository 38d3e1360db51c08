import { setTimeout as sleep } from "node:timers/promises";
import { backUpEtcd } from "../harness/fault-controls.ts";
import {
  buildLargeClass,
  buildLargeNamespace,
  buildLargeTenant,
  createAll,
  removeAll,
} from "../harness/large-objects.ts";
import type { ApiProxy, Manifest, Sandbox } from "../harness/mod.ts";
import { defineFault, defineSlowFault, type Fault, sleepDuringFault } from "./fault.ts";

/** Returns the proxies between the API server and its watch clients. */
function listProxies(sandbox: Sandbox): ApiProxy[] {
  const services = sandbox.values.global?.compact ? ["admission"] : ["watcher", "routes"];
  return services.map((service) => sandbox.getProxy(service));
}

const createStatusFault = (status: number) =>
  defineFault(`fail watch clients' requests with ${status}`, "api", async ({ sandbox, random }) => {
    const proxies = listProxies(sandbox);
    for (const proxy of proxies) {
      proxy.failWith = status;
      proxy.expireWatches();
    }
    await sleepDuringFault(random);
    for (const proxy of proxies) proxy.failWith = undefined;
  });

const createNumbered = (count: number, build: (name: string) => Manifest) =>
  Array.from({ length: count }, (_, index) => build(`heavy-${index}`));

export const apiFaults: readonly Fault[] = [
  defineFault("restart the API server", "api", async ({ sandbox: { controlPlane } }) => {
    await controlPlane.apiServer.kill();
    await controlPlane.apiServer.start();
  }),

  defineFault("restore etcd to an older snapshot", "api", async ({ sandbox, world, random }) => {
    await world.changes.stop();
    const revert = world.snapshot();
    const restore = await backUpEtcd(sandbox);
    world.changes.start();
    await sleep(random.nextInteger(2000, 4000));
    await world.changes.stop();
    const markStored = revert();
    await restore();
    markStored();
    world.changes.start();
  }),

  createStatusFault(410),
  createStatusFault(429),

  defineFault("delay watch events and uncached reads", "api", async ({ sandbox, random }) => {
    const proxies = listProxies(sandbox);
    for (const proxy of proxies) {
      Object.assign(proxy, { watchDelay: random.nextInteger(0, 3000), readDelay: random.nextInteger(0, 300) });
    }
    await sleepDuringFault(random);
    for (const proxy of proxies) Object.assign(proxy, { watchDelay: 0, readDelay: 0 });
  }),

  defineSlowFault("leave the watches open and silent", "api", async ({ sandbox, random }) => {
    for (const proxy of listProxies(sandbox)) proxy.silenceWatches();
    await sleepDuringFault(random);
  }),

  defineSlowFault("add 100 namespaces with 1.4 MB of labels, and a class of 4.5 MB", "api", async ({ sandbox }) => {
    const objects = [buildLargeClass("heavy"), ...createNumbered(100, (name) => buildLargeNamespace(name, "heavy"))];
    await createAll(sandbox.api, objects);
    for (const proxy of listProxies(sandbox)) proxy.expireWatches();
    return () => removeAll(sandbox.api, objects);
  }),

  defineSlowFault(
    "add 330 Tenants of 5,000 names, and start an admission replica",
    ["api", "admission"],
    async (context) => {
      const { sandbox, random, checker, ledger } = context;
      const objects = createNumbered(330, buildLargeTenant);
      await createAll(sandbox.api, objects);
      const replica = random.pick(sandbox.listReplicas("admission"));
      checker.excused.add(replica);
      await replica.kill();
      ledger.recordKill(replica);
      return () => removeAll(sandbox.api, objects);
    },
  ),
];
