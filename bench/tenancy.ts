// Measures the latencies that a tenant owner sees.

import { setTimeout as sleep } from "node:timers/promises";
import {
  buildNamespace,
  buildPriorityClass,
  buildTenant,
  createUniqueName,
  expectSuccess,
  type Sandbox,
  startTestSandbox,
  waitUntil,
} from "../e2e/harness/mod.ts";
import { createRange } from "../e2e/harness/range.ts";
import {
  createCatalogClientAs,
  createMemberClient,
  isAuthorized,
  listNames,
  PRIORITY_CLASSES,
} from "../e2e/harness/tenancy-clients.ts";
import { formatSpread, printTable } from "./report.ts";
import { createAll } from "./servers.ts";

const sizes = {
  small: { tenants: 10, namespaces: 50, classes: 10 },
  large: { tenants: 2000, namespaces: 10_000, classes: 200 },
};
type SizeName = keyof typeof sizes;

const SAMPLE_COUNT = 20;
/** Longer than the watcher's minimum interval between uncached reads of one object, which a user would not reach. */
const THINK_TIME_MS = 100;
const WAIT_OPTIONS = { timeout: 30 * 60_000, interval: 100 };

async function measureMs(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function collectSamples<T>(measureSize: (index: number) => Promise<T>) {
  const results: T[] = [];
  for (let index = 0; index < SAMPLE_COUNT; index++)
    results.push(await sleep(THINK_TIME_MS).then(() => measureSize(index)));
  return results;
}

/** Every Tenant selects a tenth of the classes, so a new one of those changes every status. */
async function populateCluster(sandbox: Sandbox, { tenants, namespaces, classes }: (typeof sizes)[SizeName]) {
  const createSpec = (index: number) => ({
    owners: [
      { kind: "User", name: `owner-${index}` },
      { kind: "Group", name: "platform" },
    ],
    priorityClasses: { default: "class-0", allowedRegex: `^class-${index}$`, matchLabels: { tier: "t0" } },
  });
  await createAll(
    sandbox,
    createRange(classes, (index) => buildPriorityClass(`class-${index}`, index, { tier: `t${index % 10}` })),
  );
  await createAll(
    sandbox,
    createRange(tenants, (index) => buildTenant(`tenant-${index}`, createSpec(index))),
  );
  await createAll(
    sandbox,
    createRange(namespaces, (index) => buildNamespace(`ns-${index}`, `tenant-${index % tenants}`)),
  );
}

async function measureSize(size: SizeName): Promise<Record<string, string>> {
  const sandbox = await startTestSandbox({ runtime: "deno", controllers: true });
  try {
    // It has aggregated the admin role, and would otherwise create a ServiceAccount in every namespace.
    await sandbox.controlPlane.controllerManager.stop();
    await populateCluster(sandbox, sizes[size]);
    await sandbox.addReplica("catalog");
    const tenancy = await sandbox.addReplica("tenancy", { start: false });
    const waitUntilIdle = () =>
      waitUntil(async () => {
        const metrics = await tenancy.scrapeMetrics();
        const getBacklog = (resource: string) => metrics.getValue("classgate_tenancy_backlog", { resource });
        return metrics.getValue("classgate_leader") === 1 && getBacklog("rolebindings") + getBacklog("tenants") === 0;
      }, WAIT_OPTIONS);
    const firstStart = await measureMs(() => tenancy.start().then(waitUntilIdle));
    const restart = await measureMs(() => tenancy.restart().then(waitUntilIdle));

    const onboard = async (index: number, labelled: boolean) => {
      const tenantIndex = index % sizes[size].tenants;
      const owner = createMemberClient(sandbox, `owner-${tenantIndex}`);
      const namespaceName = createUniqueName("new");
      await isAuthorized(owner, namespaceName);
      const create = await measureMs(() =>
        expectSuccess(owner.create(buildNamespace(namespaceName, labelled ? `tenant-${tenantIndex}` : undefined))),
      );
      return {
        create,
        permissionMs: await measureMs(() => waitUntil(() => isAuthorized(owner, namespaceName), { interval: 2 })),
      };
    };
    const labelled = await collectSamples((index) => onboard(index, true));
    const unlabelled = await collectSamples((index) => onboard(index, false));
    const addClass = () =>
      expectSuccess(sandbox.api.create(buildPriorityClass(createUniqueName("shared"), 1, { tier: "t0" })));
    const busy = await collectSamples((index) => addClass().then(() => onboard(index, true)));
    await waitUntilIdle();
    const everyStatus = await measureMs(() => addClass().then(() => sleep(THINK_TIME_MS).then(waitUntilIdle)));

    const [owner, platform] = [
      await createCatalogClientAs(sandbox, "owner-1"),
      await createCatalogClientAs(sandbox, "operator", "platform"),
    ];
    const timeRequest = async (work: () => Promise<unknown>) =>
      formatSpread(await work().then(() => collectSamples(() => measureMs(work))));
    const getMemoryMib = async (service: "tenancy" | "catalog") =>
      ((await sandbox.getReplica(service).scrapeMetrics()).getValue("process_resident_memory_bytes") / 2 ** 20).toFixed(
        0,
      );
    return {
      "Create a namespace with the label, ms": formatSpread(labelled.map(({ create }) => create)),
      "Create a namespace without it, ms": formatSpread(unlabelled.map(({ create }) => create)),
      "From then until the owner has RBAC permissions, ms": formatSpread(
        [...labelled, ...unlabelled].map(({ permissionMs }) => permissionMs),
      ),
      "The same while every status is rewritten, ms": formatSpread(busy.map(({ permissionMs }) => permissionMs)),
      "Catalog list, ms": await timeRequest(() => listNames(owner)),
      "Catalog get, ms": await timeRequest(() => expectSuccess(owner.request("GET", `${PRIORITY_CLASSES}/class-0`))),
      "Catalog list, as an owner of every Tenant, ms": await timeRequest(() => listNames(platform)),
      "A new class, until it is in every status, s": (everyStatus / 1000).toFixed(1),
      "First start, until all is written, s": (firstStart / 1000).toFixed(1),
      "Restart, until all is checked, s": (restart / 1000).toFixed(1),
      "Memory of tenancy and catalog, MiB": `${await getMemoryMib("tenancy")}, ${await getMemoryMib("catalog")}`,
    };
  } finally {
    await sandbox.stop();
  }
}

/** Prints one table, with a column for each size. */
export async function benchmarkTenancy() {
  const names = ["small", "large"] as const;
  const columns: Record<string, string>[] = [];
  for (const name of names) columns.push(await measureSize(name));
  const formatHeading = (name: SizeName) =>
    Object.entries(sizes[name])
      .map(([resource, count]) => `${count} ${resource}`)
      .join(", ");
  const rows = Object.keys(columns[0]).map((label) => [label, ...columns.map((column) => column[label])]);
  printTable("Tenant owners, on Deno", ["", ...names.map(formatHeading)], rows);
}
