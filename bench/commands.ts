// Times `test`, `explain` and `grants` as a user runs them.

import { dump } from "js-yaml";
import { bundlePath, toYamlDocuments, writeFiles } from "../e2e/harness/cli.ts";
import {
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  expectSuccess,
  installManifests,
  type Manifest,
  startControlPlane,
} from "../e2e/harness/mod.ts";
import { createRange } from "../e2e/harness/range.ts";
import { buildStubCrd } from "../e2e/harness/stub-crds.ts";
import { printTimings, timeCommand, withTemporaryDirectory } from "./cli.ts";

const CASE_COUNT = 1000;
const TEAM_COUNT = 330;
const POLICY_COUNT = 30;
const GRANT_COUNT = 100;

const getLabels = (index: number) => ({ team: `team-${index % TEAM_COUNT}`, tier: `tier-${index % POLICY_COUNT}` });
const buildGoldPod = (index: number) => buildPod(`shop-${index}`, { priorityClassName: "gold" }, "web");
const policyObjects = [
  buildPriorityClass("silver", 1000),
  buildPriorityClass("gold", 10_000),
  ...createRange(POLICY_COUNT, (index) =>
    buildClassPolicy(`tier-${index}`, {
      namespaceSelector: { matchLabels: { tier: `tier-${index}` } },
      priorityClasses: { maxValue: 1000, default: "silver" },
    }),
  ),
  ...createRange(GRANT_COUNT, (index) =>
    buildClassGrant(`team-${index}`, {
      namespaceSelector: { matchLabels: { team: `team-${index}` } },
      priorityClasses: ["gold"],
      reason: "Benchmark",
    }),
  ),
];

async function timeTest(cwd: string) {
  const cases = createRange(CASE_COUNT, (index) => ({
    name: `case ${index}`,
    namespace: { name: `shop-${index}`, labels: getLabels(index) },
    object: buildGoldPod(index),
    expect: { result: index % TEAM_COUNT < GRANT_COUNT ? "allowed" : "denied" },
  }));
  writeFiles(cwd, {
    "policy.yaml": toYamlDocuments(...policyObjects),
    "test.yaml": dump({ apiVersion: "classgate.dev/v1alpha1", kind: "ClassTest", policy: ["policy.yaml"], cases }),
  });
  const timing = await timeCommand(
    `test, ${CASE_COUNT} cases`,
    3,
    cwd,
    [bundlePath, "test", "test.yaml"],
    `${CASE_COUNT} passed`,
  );
  return [{ ...timing, targetSeconds: 3 }];
}

/** Needs only an API server. Each namespace has one pod. */
async function timeClusterCommands(cwd: string, namespaceCount: number) {
  const { api, kubeconfig, stop } = await startControlPlane();
  const createAll = async (objects: Manifest[]) => {
    const queue = objects.values();
    const runWorker = async () => {
      for (const object of queue) await expectSuccess(api.create(object));
    };
    await Promise.all(Array.from({ length: 16 }, runWorker));
  };
  try {
    const crds = Object.entries({ classpolicies: "ClassPolicy", classgrants: "ClassGrant" }).map(([resource, kind]) =>
      buildStubCrd({ group: "classgate.dev", versions: ["v1alpha1"], resource, kind }, "Cluster"),
    );
    await installManifests(api, crds);
    await createAll(policyObjects);
    await createAll(
      createRange(namespaceCount, (index) => buildNamespace(`shop-${index}`, undefined, getLabels(index))),
    );
    await createAll(createRange(namespaceCount, buildGoldPod));
    const timeRun = (expected: string, ...args: string[]) =>
      timeCommand(
        `${args[0]}, ${namespaceCount} namespaces and pods`,
        3,
        cwd,
        [bundlePath, ...args, "--kubeconfig", kubeconfig],
        expected,
      );
    return [
      { ...(await timeRun('ClassGrant "team-0" allows it', "explain", "pod/web", "-n", "shop-0")), targetSeconds: 2 },
      { ...(await timeRun(`team=team-${GRANT_COUNT - 1}`, "grants")), targetSeconds: 10 },
    ];
  } finally {
    await stop();
  }
}

export async function benchmarkCommands(namespaceCount: number) {
  const timings = await withTemporaryDirectory(async (cwd) => [
    ...(await timeTest(cwd)),
    ...(await timeClusterCommands(cwd, namespaceCount)),
  ]);
  printTimings(`classgate test, explain and grants, ${POLICY_COUNT} policies and ${GRANT_COUNT} grants`, timings);
}
