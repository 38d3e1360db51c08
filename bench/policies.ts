import { saturate } from "../e2e/harness/load.ts";
import {
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  expectSuccess,
  pipeline,
  type Sandbox,
  waitForCacheSync,
} from "../e2e/harness/mod.ts";
import { waitForRoutes } from "../e2e/harness/wait-for-routes.ts";
import { createPod, waitUntilDenied } from "./cluster.ts";
import { formatSpread, getRatios, measureInterleaved, measureMs, printTable } from "./report.ts";
import { createWorkload, listNamespaceNames } from "./reviews.ts";
import {
  createAll,
  describeAdmission,
  podRule,
  type RoundOptions,
  selectExtraClasses,
  startClassgate,
  withFirstCoreReserved,
  withOthersSuspended,
} from "./servers.ts";

const createTierPolicy = (index: number, rule: object = {}) =>
  buildClassPolicy(`tier-${index}`, {
    namespaceSelector: { matchLabels: { tier: `t${index}` } },
    priorityClasses: { ...podRule, allowed: ["gold", ...selectExtraClasses(index)], ...rule },
  });

/** Creates a floor policy, and tiers that partition the namespaces. Each grant names one namespace; odd ones expire. */
async function populateCluster(sandbox: Sandbox, counts: { policies: number; grants: number; namespaces: number }) {
  const names = listNamespaceNames("p", counts.namespaces);
  const tierCount = counts.policies - 1;
  const expires = new Date(Date.now() + 90 * 86_400_000).toISOString();
  const createGrant = (name: string, index: number) =>
    buildClassGrant(name, {
      namespaces: [name],
      priorityClasses: ["platinum"],
      reason: "Benchmark",
      ...(index % 2 && { expires }),
    });
  await createAll(
    sandbox,
    names.map((name, index) => buildNamespace(name, undefined, { tier: `t${index % tierCount}` })),
  );
  await createAll(sandbox, [
    buildClassPolicy("floor", { namespaceSelector: {}, priorityClasses: { deniedRegex: "^system-" } }),
    ...Array.from({ length: tierCount }, (_, index) => createTierPolicy(index)),
    ...names.slice(0, counts.grants).map(createGrant),
  ]);
  await waitForCacheSync(sandbox, "namespaces", names.at(-1));
  await waitForRoutes(sandbox);
  const title = `${counts.policies} policies, ${counts.grants} grants, ${counts.namespaces} namespaces`;
  return { ...describeAdmission(sandbox, title), sandbox, names };
}

/** Measures how throughput and the propagation time of a change depend on the number of policies and grants. */
export async function benchmarkPolicies({ rounds, seconds }: RoundOptions, size: number) {
  const startSandbox = () => startClassgate("deno", { services: [...pipeline, "audit", "routes"] });
  const scaleCount = (count: number) => Math.max(2, Math.round(count * size));
  const subjects = [
    await populateCluster(await startSandbox(), { policies: 2, grants: 1, namespaces: 10 }),
    await populateCluster(await startSandbox(), {
      policies: scaleCount(200),
      grants: scaleCount(1000),
      namespaces: scaleCount(10_000),
    }),
  ];
  const sandboxes = subjects.map(({ sandbox }) => sandbox);

  const rates = await withFirstCoreReserved(sandboxes, () =>
    measureInterleaved(subjects, rounds, async (subject) => {
      const run = () => saturate(subject, createWorkload(subject.calls, subject.names), seconds);
      return (await withOthersSuspended(subject, subjects, run)).perSecond / 2;
    }),
  );
  const changes = await measureInterleaved(subjects, 4 * rounds, async ({ sandbox, names }) => {
    const request = { api: sandbox.api, namespace: names[0], requestedClass: "gold", dryRun: true };
    await createPod(request);
    await expectSuccess(sandbox.api.apply(createTierPolicy(0, { allowed: selectExtraClasses(0) })));
    const ms = await measureMs(() => waitUntilDenied(request));
    await expectSuccess(sandbox.api.apply(createTierPolicy(0)));
    await waitForRoutes(sandbox);
    return ms;
  });
  printTable(
    "Against the number of policies and grants",
    ["", "Pods/s", "Against the small case", "A policy's change until it is applied, ms"],
    subjects.map((subject) => [
      subject.name,
      formatSpread(rates.get(subject)),
      formatSpread(getRatios(rates.get(subject), rates.get(subjects[0]))),
      formatSpread(changes.get(subject)),
    ]),
  );
  await Promise.all(sandboxes.map((sandbox) => sandbox.stop()));
}
