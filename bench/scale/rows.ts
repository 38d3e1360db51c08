import { setTimeout as sleep } from "node:timers/promises";
import { waitForLeader } from "../../e2e/harness/fault-controls.ts";
import { saturate, sendAtRate } from "../../e2e/harness/load.ts";
import { Loop } from "../../e2e/harness/loop.ts";
import {
  buildPriorityClass,
  createUniqueName,
  expectSuccess,
  Metrics,
  ReviewClient,
  type Sandbox,
} from "../../e2e/harness/mod.ts";
import { measureMs } from "../report.ts";
import { createPodCalls, createWorkload, withPriorityClass } from "../reviews.ts";
import { readMemoryMib } from "../servers.ts";
import {
  compareWithLimit,
  formatQuantity,
  getPercentile,
  listRunningReplicas,
  type Measurement,
  measureColdStart,
  type ScaleContext,
  waitForCacheEntry,
} from "./measure.ts";
import { createScaleTenant, forEachConcurrently, getNamespaceName } from "./population.ts";

const LOAD_MS = 10_000;
const FLOOD_CONNECTIONS = 100;

/** Changes a Tenant. Returns the duration of the write, and the time from then until every replica has the change. */
async function changeTenant(
  { sandbox, size }: ScaleContext,
  index: number,
): Promise<{ writeMs: number; propagationMs: number }> {
  const changed = createScaleTenant(index % size.tenants, size, createUniqueName("extra"));
  const start = performance.now();
  const { metadata } = await expectSuccess(sandbox.api.patch(changed, { spec: changed.spec }));
  const writeMs = performance.now() - start;
  const propagationMs = await measureMs(() =>
    waitForCacheEntry(sandbox, "tenants", metadata.name, (it) => it?.generation === metadata.generation),
  );
  return { writeMs, propagationMs };
}

export async function measureTenantChange(context: ScaleContext): Promise<Measurement[]> {
  const changes = [];
  for (let index = 0; index < 500; index++) changes.push(await changeTenant(context, index));
  const propagationTimes = changes.map(({ propagationMs }) => propagationMs);
  const totalTimes = changes.map(({ writeMs, propagationMs }) => writeMs + propagationMs);
  return [
    compareWithLimit(
      "A Tenant change, from stored until every replica applies it, p99",
      getPercentile(propagationTimes, 99),
      50,
      "ms",
    ),
    { label: "  the same, median", measured: formatQuantity(getPercentile(propagationTimes, 50), "ms") },
    { label: "  from sending the write, p99", measured: formatQuantity(getPercentile(totalTimes, 99), "ms") },
  ];
}

export async function measureClassChange({ sandbox, size }: ScaleContext): Promise<Measurement[]> {
  const name = createUniqueName("everyones");
  const clients = listRunningReplicas(sandbox, "admission").map((replica) => new ReviewClient(sandbox, replica));
  const expectAllowed = async (client: ReviewClient, index: number) => {
    if (!(await client.validatePod(getNamespaceName(index), name)).allowed)
      throw new Error(`class ${name} was denied for tenant-${index}`);
  };
  const changeMs = await measureMs(async () => {
    await expectSuccess(sandbox.api.create(buildPriorityClass(name, 1, { shared: "yes" })));
    await waitForCacheEntry(sandbox, "priorityclasses", name, Boolean);
    await Promise.all(clients.map((client) => expectAllowed(client, 0)));
  });
  const tenantIndexes = Array.from({ length: size.tenants }, (_, index) => index);
  const sweepMs = await measureMs(() =>
    forEachConcurrently(tenantIndexes, 8, (index) => expectAllowed(clients[0] as ReviewClient, index)),
  );
  for (const client of clients) client.close();
  return [
    compareWithLimit(
      "A class change that touches every Tenant, until every replica applies it",
      changeMs / 1000,
      1,
      "s",
    ),
    { label: "  then one review for each Tenant", measured: formatQuantity(sweepMs / 1000, "s") },
  ];
}

export async function measureReplicaStart({ sandbox }: ScaleContext): Promise<Measurement[]> {
  const replica = await sandbox.addReplica("admission", { start: false });
  const times = [];
  for (let run = 0; run < 3; run++) {
    times.push(await measureMs(() => replica.start()));
    await replica.kill();
  }
  return [compareWithLimit("A new admission replica, until ready, slowest of 3", Math.max(...times) / 1000, 2, "s")];
}

export async function measureEmptyNatsStart({ sandbox }: ScaleContext): Promise<Measurement[]> {
  const { natsMs, pipelineMs } = await measureColdStart(sandbox);
  return [
    compareWithLimit("The whole pipeline from an empty NATS", pipelineMs / 1000, 10, "s"),
    { label: "  before that, NATS's own start and election", measured: formatQuantity(natsMs / 1000, "s") },
  ];
}

export async function measureFailover(context: ScaleContext): Promise<Measurement[]> {
  const measurements = [];
  for (const service of ["watcher", "policy-cache"] as const) {
    const measureTakeover = async (method: "kill" | "stop") => {
      const leader = await waitForLeader(context.sandbox, service);
      const ms = await measureMs(() => leader[method]().then(() => changeTenant(context, 0)));
      await leader.start();
      return ms / 1000;
    };
    measurements.push(
      compareWithLimit(
        `Failover of a killed ${service}, until a change arrives`,
        await measureTakeover("kill"),
        10,
        "s",
      ),
    );
    measurements.push({
      label: "  after a graceful shutdown",
      measured: formatQuantity(await measureTakeover("stop"), "s"),
    });
  }
  return measurements;
}

export async function measureResidentMemory({ sandbox, size }: ScaleContext): Promise<Measurement[]> {
  const replica = sandbox.getReplica("admission");
  const [defaulting, validating] = createPodCalls();
  const calls = [
    { ...defaulting, patched: ({ spec }) => spec.priorityClassName.startsWith("class-") },
    withPriorityClass(validating, "class-0"),
  ];
  const namespaces = Array.from({ length: size.namespaces }, (_, index) => getNamespaceName(index));
  const [target, reviews] = [{ url: replica.url, ca: sandbox.ca }, createWorkload(calls, namespaces)];
  await sendAtRate(target, reviews, (2 * LOAD_MS) / 1000, 1000);
  const steadyMib = readMemoryMib(replica, "VmHWM");
  await saturate(target, reviews, LOAD_MS / 1000);
  const getPeakMib = (service: "watcher" | "policy-cache") =>
    Math.max(...listRunningReplicas(sandbox, service).map((it) => readMemoryMib(it, "VmHWM")));
  return [
    compareWithLimit("Admission's peak RSS, at 1,000 reviews a second", steadyMib, 128, "MiB"),
    compareWithLimit("Admission's peak RSS, saturated by 32 connections", readMemoryMib(replica, "VmHWM"), 128, "MiB"),
    compareWithLimit("The watcher's peak RSS", getPeakMib("watcher"), 256, "MiB"),
    compareWithLimit("The cache's peak RSS", getPeakMib("policy-cache"), 256, "MiB"),
  ];
}

async function getApiServerMetric(sandbox: Sandbox, name: string, labels: Record<string, string>): Promise<number> {
  return new Metrics(await expectSuccess(sandbox.api.request("GET", "/metrics"))).getValue(name, labels);
}

export async function measureWatchCount({ sandbox }: ScaleContext): Promise<Measurement[]> {
  // The median of three samples, since a watch that is being renewed may be counted twice or not at all.
  const countWatches = async () => {
    const counts = [];
    for (let attempt = 0; attempt < 3; attempt++) {
      await sleep(500);
      counts.push(await getApiServerMetric(sandbox, "apiserver_longrunning_requests", { verb: "WATCH" }));
    }
    return getPercentile(counts, 50);
  };
  const others = listRunningReplicas(sandbox, "admission").slice(1);
  await Promise.all(others.map((replica) => replica.kill()));
  const withOne = await countWatches();
  const added = [];
  while (added.length < 7) added.push(await sandbox.addReplica("admission"));
  const withEight = await countWatches();
  await Promise.all([...added.map((replica) => replica.kill()), ...others.map((replica) => replica.start())]);
  const label = "API server watches, its own included, with 1 and with 8 admission replicas";
  return [{ label, measured: `${withOne} and ${withEight}`, target: "the same", met: withOne === withEight }];
}

export async function measureDenialFlood({ sandbox, size }: ScaleContext): Promise<Measurement[]> {
  const otherTenantClient = new ReviewClient(sandbox);
  const measureLatencies = async () => {
    const times: number[] = [];
    const admit = async () => {
      if (!(await otherTenantClient.validatePod(getNamespaceName(1), "class-1")).allowed)
        throw new Error("class-1 was denied for tenant-1, which is not part of the flood");
    };
    const loop = new Loop(async () => times.push(await measureMs(admit)), 5).start();
    await sleep(LOAD_MS / 2);
    await loop.stop();
    return `${formatQuantity(getPercentile(times, 50), "ms")}, ${formatQuantity(getPercentile(times, 99), "ms")}`;
  };
  const countListRequests = () => getApiServerMetric(sandbox, "apiserver_request_total", { verb: "LIST" });
  const baselineLatencies = await measureLatencies();

  const floodNamespaces = Array.from({ length: size.namespaces / size.tenants }, (_, index) =>
    getNamespaceName(index * size.tenants),
  );
  const [, validating] = createPodCalls();
  const denials = createWorkload([{ ...withPriorityClass(validating, "forbidden"), deniedCode: 403 }], floodNamespaces);
  const [before, start] = [await countListRequests(), performance.now()];
  const flooding = saturate(
    { url: otherTenantClient.replica.url, ca: sandbox.ca },
    denials,
    LOAD_MS / 2000 + 1,
    FLOOD_CONNECTIONS,
  );
  // Waits for the flood's TLS handshakes.
  await sleep(1000);
  const [flooded, { perSecond }] = await Promise.all([measureLatencies(), flooding]);
  const [reads, seconds] = [(await countListRequests()) - before, (performance.now() - start) / 1000];
  otherTenantClient.close();
  return [
    compareWithLimit(
      `API server reads while one tenant is denied ${Math.round(perSecond)} times a second`,
      reads / seconds,
      200,
      "a second",
    ),
    { label: "  another tenant's admissions before, median and p99", measured: baselineLatencies },
    { label: "  and during the flood", measured: flooded },
  ];
}
