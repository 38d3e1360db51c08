// Creates into one group from 50 clients, under a ClassQuota and under Capsule's GlobalResourceQuota, in one cluster.
import { setTimeout as sleep } from "node:timers/promises";
import { countIterations } from "../../e2e/harness/load.ts";
import { buildNamespace, expectSuccess, type Sandbox, waitUntil } from "../../e2e/harness/mod.ts";
import { createReadyQuota } from "../../e2e/harness/quotas.ts";
import { type CapsuleCluster, createNamespace, createTenant, startBesideCapsule } from "../../e2e/peers/capsule.ts";
import { formatSpread, getRatios, measureInterleaved, printTable } from "../report.ts";
import { listNamespaceNames } from "../reviews.ts";
import { createAll, createClasses, type RoundOptions } from "../servers.ts";
import { buildRequestingPod, classQuota, GROUP_LABEL, resourceQuotaSpec } from "./objects.ts";

const CLIENT_COUNT = 50;
const NAMESPACE_COUNT = 5;
/** Lets the previous round's controller finish its backlog. */
const SETTLE_MS = 3000;
/** With its chart's default of 20 requests a second, the benchmark would measure only Capsule's client-side rate limit. */
const CAPSULE_RATE_FLAGS = ["--client-connection-qps=10000", "--client-connection-burst=10000"];

export async function benchmarkThroughput({ rounds, seconds }: RoundOptions): Promise<void> {
  const cluster = await startBesideCapsule();
  const { sandbox } = cluster;
  await createClasses(sandbox);
  // Capsule's webhooks select only Tenants' namespaces, and the ClassQuota selects only the others.
  const classgate = { name: "ClassQuota", namespaces: await setUpClassQuota(sandbox) };
  const capsule = { name: "Capsule's GlobalResourceQuota", namespaces: await setUpGlobalResourceQuota(cluster) };
  const results = await measureInterleaved([classgate, capsule], rounds, ({ namespaces }) =>
    measureRound(sandbox, namespaces, seconds),
  );
  const listRates = (subject: typeof capsule) => results.get(subject).map(({ perSecond }) => perSecond);
  printTable(
    `Pods into one group of ${NAMESPACE_COUNT} namespaces, from ${CLIENT_COUNT} clients`,
    ["", "Stored a second", "Against Capsule", "Failed creates, by status"],
    [classgate, capsule].map((subject) => {
      const failures = Map.groupBy(
        results.get(subject).flatMap(({ failureCodes }) => failureCodes),
        (code) => code,
      );
      return [
        subject.name,
        formatSpread(listRates(subject)),
        formatSpread(getRatios(listRates(subject), listRates(capsule))),
        Array.from(failures, ([code, list]) => `${code}: ${list.length}`).join(", ") || "none",
      ];
    }),
  );
  await cluster.stop();
}

async function setUpClassQuota(sandbox: Sandbox): Promise<string[]> {
  const names = listNamespaceNames("classgate", NAMESPACE_COUNT);
  await sandbox.addReplica("quota");
  await createAll(
    sandbox,
    names.map((name) => buildNamespace(name, undefined, { [GROUP_LABEL]: "shop" })),
  );
  await createReadyQuota(sandbox, classQuota);
  return names;
}

async function setUpGlobalResourceQuota({ sandbox: { api }, capsule }: CapsuleCluster): Promise<string[]> {
  capsule.command = [...capsule.command, ...CAPSULE_RATE_FLAGS];
  await capsule.restart();
  const names = listNamespaceNames("capsule", NAMESPACE_COUNT);
  const owner = await createTenant(api, "shop");
  for (const name of names) await createNamespace(owner, name);
  const quota = {
    apiVersion: "capsule.clastix.io/v1beta2",
    kind: "GlobalResourceQuota",
    metadata: { name: "shop" },
    spec: { namespaceSelectors: [{ matchLabels: { "capsule.clastix.io/tenant": "shop" } }], quota: resourceQuotaSpec },
  };
  await expectSuccess(api.create(quota));
  const isReady = async () =>
    (await expectSuccess(api.get(quota))).status?.conditions?.some(
      ({ type, status }) => type === "Ready" && status === "True",
    ) ?? false;
  await waitUntil(isReady, { what: "the GlobalResourceQuota to be Ready", interval: 250 });
  for (const name of names)
    await waitUntil(() => expectSuccess(api.create(buildRequestingPod(name))), { interval: 250 });
  return names;
}

async function measureRound({ api }: Sandbox, namespaces: readonly string[], seconds: number) {
  await sleep(SETTLE_MS);
  const failureCodes: number[] = [];
  const clients = Array.from({ length: CLIENT_COUNT }, (_, index) => async () => {
    const { ok, status } = await api.create(buildRequestingPod(namespaces[index % namespaces.length]));
    if (!ok) failureCodes.push(status);
  });
  const { count, perSecond } = await countIterations(seconds, clients);
  return { perSecond: perSecond * (1 - failureCodes.length / count), failureCodes };
}
