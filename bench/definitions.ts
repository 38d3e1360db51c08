// The part `definitions`: what 50 ClassDefinitions add to a pod that none covers, and the calls for a custom reference.

import { loadavg } from "node:os";
import { getReviewCount } from "../e2e/harness/metrics.ts";
import {
  buildClassDefinition,
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  createUniqueName,
  expectSuccess,
  type Sandbox,
  startTestSandbox,
} from "../e2e/harness/mod.ts";
import { buildStubCrd } from "../e2e/harness/stub-crds.ts";
import { waitForRoutes } from "../e2e/harness/wait-for-routes.ts";
import { formatSpread, getMedian, getRatios, measureInterleaved, measureMs, printTable } from "./report.ts";

const DEFINITION_COUNT = 50;
const PODS_PER_ROUND_SECOND = 40;
const NAMESPACE = "shop";
const GROUP = "example.com";
const dryRun = { query: { dryRun: "All" } };

/** Starts a cluster with one policy, which has a block for PriorityClasses and for each of `definitionCount` definitions. */
async function startCluster(definitionCount: number): Promise<Sandbox> {
  const crd = buildStubCrd({ group: GROUP, versions: ["v1"], resource: "orders0", kind: "Order" }, "Namespaced");
  const sandbox = await startTestSandbox({ presets: ["compact"], manifests: [crd] });
  const definitions = Array.from({ length: definitionCount }, (_, index) =>
    buildClassDefinition(`issuers-${index}`, {
      kind: `Issuer${index}`,
      references: [{ resource: { group: GROUP, resource: `orders${index}` }, path: "spec.issuerRef.name" }],
    }),
  );
  const customClasses = Object.fromEntries(definitions.map(({ metadata }) => [metadata.name, { allowed: ["shared"] }]));
  for (const object of [
    ...definitions,
    buildPriorityClass("silver"),
    buildNamespace(NAMESPACE),
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "default", namespace: NAMESPACE } },
    buildClassPolicy("all", { namespaceSelector: {}, priorityClasses: { allowed: ["silver"] }, customClasses }),
  ])
    await expectSuccess(sandbox.api.create(object));
  await waitForRoutes(sandbox);
  return sandbox;
}

export async function benchmarkDefinitions({ rounds, seconds }: { rounds: number; seconds: number }): Promise<void> {
  const sandboxes = await Promise.all([DEFINITION_COUNT, 0].map(startCluster));
  const [withDefinitions] = sandboxes;
  const podCount = Math.ceil(seconds * PODS_PER_ROUND_SECOND);
  const measureRound = async () => {
    const times = await measureInterleaved(sandboxes, podCount, ({ api }) =>
      measureMs(() => expectSuccess(api.create(buildPod(NAMESPACE, { priorityClassName: "silver" }), dryRun))),
    );
    return sandboxes.map((sandbox) => getMedian(times.get(sandbox)));
  };
  await measureRound();
  const medians: number[][] = [];
  while (medians.length < rounds) medians.push(await measureRound());
  const [withMs, withoutMs] = sandboxes.map((_, index) => medians.map((round) => round[index]));
  printTable(
    `A pod's dry run, at a load average of ${loadavg()[0].toFixed(1)}`,
    [`${DEFINITION_COUNT} definitions, ms`, "None, ms", "Ratio"],
    [[withMs, withoutMs, getRatios(withMs, withoutMs)].map(formatSpread)],
  );

  const rows: string[][] = [];
  for (const name of ["shared", "forbidden"]) {
    const callsBefore = await getReviewCount(withDefinitions);
    let admittedCount = 0;
    for (let index = 0; index < podCount; index++) {
      const metadata = { name: createUniqueName("order"), namespace: NAMESPACE };
      const order = { apiVersion: `${GROUP}/v1`, kind: "Order", metadata, spec: { issuerRef: { name } } };
      admittedCount += Number((await withDefinitions.api.create(order, dryRun)).ok);
    }
    const callCount = (await getReviewCount(withDefinitions)) - callsBefore;
    rows.push([name, `${admittedCount} of ${podCount}`, (callCount / podCount).toFixed(2)]);
  }
  printTable("A custom resource that names a class", ["Name", "Admitted", "Calls an object"], rows);
  await Promise.all(sandboxes.map((sandbox) => sandbox.stop()));
}
