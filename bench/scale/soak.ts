import { setTimeout as sleep } from "node:timers/promises";
import { getStreamDetails } from "../../e2e/harness/fault-controls.ts";
import { Loop } from "../../e2e/harness/loop.ts";
import {
  buildNamespace,
  buildPriorityClass,
  buildTenant,
  createUniqueName,
  expectSuccess,
  pipeline,
  ReviewClient,
} from "../../e2e/harness/mod.ts";
import { readMemoryMib } from "../servers.ts";
import {
  formatQuantity,
  getPercentile,
  listRunningReplicas,
  type Measurement,
  type ScaleContext,
  startReviewLoad,
} from "./measure.ts";

const SAMPLE_COUNT = 60;
/** Garbage collection varies the memory usage by about this factor. */
const MAX_GROWTH_RATIO = 1.1;

/** Creates, uses and deletes objects with unique names, and compares the run's second quarter with its last. */
export async function runSoakTest({ sandbox, size, soakMinutes }: ScaleContext): Promise<Measurement[]> {
  const { api } = sandbox;
  const clients = listRunningReplicas(sandbox, "admission").map((replica) => new ReviewClient(sandbox, replica));
  let cycleCount = 0;
  const runChurnCycle = async () => {
    const name = createUniqueName("churn");
    const rule = { allowedRegex: `^${name}$`, default: name };
    const objects = [
      buildPriorityClass(name),
      buildTenant(name, { priorityClasses: rule }),
      buildNamespace(name, name),
    ];
    for (const object of objects) await expectSuccess(api.create(object));
    for (const client of clients) {
      const [defaultResult, validationResult] = [
        await client.defaultPod(name),
        await client.validatePod(name, "class-1"),
      ];
      if (defaultResult.applied !== name || validationResult.code !== 403)
        throw new Error(`${name}: ${defaultResult.message}, ${validationResult.message}`);
    }
    for (const object of objects) {
      const deleted = await expectSuccess(api.delete(object));
      if (object.kind === "Namespace")
        await expectSuccess(api.replace({ ...deleted, spec: {} }, { subresource: "finalize" }));
    }
    cycleCount++;
  };

  const loops = [
    new Loop(runChurnCycle, 50).start(),
    ...clients.flatMap((client) => startReviewLoad(client, size, 2, 10)),
  ];
  const series = new Map<string, number[]>();
  const record = (name: string, mebibytes: number) => series.set(name, [...(series.get(name) ?? []), mebibytes]);
  for (let sample = 0; sample < SAMPLE_COUNT; sample++) {
    await sleep((soakMinutes * 60_000) / SAMPLE_COUNT);
    for (const service of pipeline) {
      record(
        `${service}'s RSS`,
        Math.max(...listRunningReplicas(sandbox, service).map((replica) => readMemoryMib(replica, "VmRSS"))),
      );
    }
    // The audit stream is meant to grow, up to its retention.
    for (const { name, state } of await getStreamDetails(sandbox)) {
      if (name !== "CLASSGATE_AUDIT") record(`stream ${name}`, state.bytes / 2 ** 20);
    }
  }
  await Promise.all(loops.map((loop) => loop.stop()));
  for (const client of clients) client.close();

  const measurements = [...series].map(([name, values]): Measurement => {
    const [early, late] = [1, 3].map((quarter) =>
      getPercentile(values.slice((quarter * SAMPLE_COUNT) / 4).slice(0, SAMPLE_COUNT / 4), 50),
    ) as [number, number];
    const measured = `${formatQuantity(early, "MiB")}, then ${formatQuantity(late, "MiB")}`;
    return {
      label: `  ${name}, median of the second and the last quarter`,
      measured,
      target: "flat",
      met: late <= early * MAX_GROWTH_RATIO,
    };
  });
  return [
    { label: `A run of ${soakMinutes} minutes with churn`, measured: `${cycleCount * 3} objects created and deleted` },
    ...measurements,
  ];
}
