// Sends random objects through the API server twice: with routes, and with every governed create calling the webhook.

import { KubeClient } from "@classgate/kube";
import { governedResources, validate } from "@classgate/policy";
import { loadPolicy } from "@classgate/policy-source";
import { expect } from "vitest";
import {
  type ApiClient,
  type ApiResponse,
  expectSuccess,
  type Json,
  type Manifest,
  type Sandbox,
  waitUntil,
} from "../harness/mod.ts";
import { Random } from "../harness/random.ts";
import { getConfigurationRef, waitForRoutes } from "../harness/wait-for-routes.ts";
import {
  buildClaim,
  generateCluster,
  generatePodGroupRequest,
  generateRequest,
  type WriteRequest,
} from "./random-cluster.ts";
import { addDefinitions, generateReferrerRequest, referrerApis, widgetCrd } from "./random-definitions.ts";

const BATCH_SIZE = 16;

interface Trial {
  readonly attempts: readonly WriteRequest[];
  readonly orphan: string;
}

export interface AgreementCounts {
  deniedCount: number;
  warnedCount: number;
  /** Calls of admission, with routes and without. */
  calls: [number, number];
}

/** Changes the settings that the chart passes to the routes controller, as `helm upgrade` would, in a tenth of the time. */
export async function setSettings(sandbox: Sandbox, changes: object): Promise<void> {
  for (const stage of ["mutating", "validating"] as const) {
    const key = "classgate.dev/settings";
    const { metadata } = await expectSuccess(sandbox.api.get(getConfigurationRef(stage)));
    const annotations = { [key]: JSON.stringify({ ...JSON.parse(metadata.annotations[key]), ...changes }) };
    await expectSuccess(sandbox.api.patch(getConfigurationRef(stage), { metadata: { annotations } }));
  }
  await waitForRoutes(sandbox);
}

/** Returns the number of reviews that the API server has sent to Classgate. */
export async function getWebhookCallCount({ api }: Sandbox): Promise<number> {
  const { body } = await api.request("GET", "/metrics");
  const counts = String(body).matchAll(
    /^apiserver_admission_webhook_request_total\{.*name="(?!barrier|source-address)[^"]*classgate\.dev".* (\d+)$/gm,
  );
  return [...counts].reduce((sum, [, count]) => sum + Number(count), 0);
}

/** The sandbox must be compact. With `nativeDefaults`, defaults produce no events, so those are not compared. */
export async function checkAgreement(
  sandbox: Sandbox,
  seed: string,
  {
    objects,
    nativeDefaults = false,
    extraTenantCount = 0,
  }: { objects: number; nativeDefaults?: boolean; extraTenantCount?: number },
): Promise<AgreementCounts> {
  const { api } = sandbox;
  const random = new Random(seed);
  const world = addDefinitions(random, generateCluster(random, seed, extraTenantCount));
  await expectSuccess(api.apply(widgetCrd));
  await waitUntil(async () => (await api.request("GET", "/apis/example.com/v1/configmaps")).ok);
  const generated = [
    ...Array.from({ length: objects }, (_, index) => generateRequest(random, world, `${seed}-${index}`)),
    ...Array.from({ length: objects / 10 }, (_, index) =>
      generatePodGroupRequest(random, world, `${seed}-group-${index}`),
    ),
    ...Array.from({ length: objects / 2 }, (_, index) =>
      generateReferrerRequest(random, world, `${seed}-custom-${index}`),
    ),
  ];
  const attempts = await filterServed(api, generated, ({ object }) => object);
  const classes = await filterServed(api, world.classes, (object) => object);
  await mapInBatches([...classes, ...world.namespaces, ...world.definitions], (object) =>
    expectSuccess(api.create(object)),
  );
  await mapInBatches(world.rules, (object) => expectSuccess(api.create(object)));
  await mapInBatches(world.namespaces, async ({ metadata }) => {
    for (const name of ["default", "agent"])
      await api.create({ apiVersion: "v1", kind: "ServiceAccount", metadata: { name, namespace: metadata.name } });
  });

  try {
    const routes = await runTrial(
      sandbox,
      { attempts, orphan: world.orphan },
      { skipWebhook: true, nativeDefaults },
      "r",
    );
    const plain = await runTrial(
      sandbox,
      { attempts, orphan: world.orphan },
      { skipWebhook: false, nativeDefaults: false },
      "p",
    );
    for (const [index, attempt] of attempts.entries()) {
      const [actual, expected] = [routes, plain].map(({ responses, events }) => ({
        ...normalizeResponse(responses[index] as ApiResponse),
        events: events[index]?.filter((event) => !nativeDefaults || !event.includes('"defaulted"')),
      }));
      expect(actual, JSON.stringify(attempt)).toEqual(expected);
    }
    await checkResolver(
      sandbox,
      routes.responses.filter((_, index) => !attempts[index]?.patch),
    );
    return {
      deniedCount: routes.responses.filter(({ status }) => status === 403).length,
      warnedCount: routes.responses.filter(({ warnings }) => warnings.length > 0).length,
      calls: [routes.calls, plain.calls],
    };
  } finally {
    await mapInBatches([...world.rules, ...classes], (object) => api.delete(object));
    await mapInBatches(world.definitions, (object) => waitUntil(() => expectSuccess(api.delete(object))));
  }
}

/** Returns the `items` whose kinds this Kubernetes version serves. */
async function filterServed<T>(api: ApiClient, items: readonly T[], getObject: (item: T) => Manifest): Promise<T[]> {
  const servedItems: T[] = [];
  for (const item of items) if (await api.serves(getObject(item))) servedItems.push(item);
  return servedItems;
}

async function mapInBatches<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += BATCH_SIZE)
    results.push(...(await Promise.all(items.slice(start, start + BATCH_SIZE).map(work))));
  return results;
}

async function runTrial(sandbox: Sandbox, { attempts, orphan }: Trial, settings: object, suffix: string) {
  await setSettings(sandbox, settings);
  const withRunSuffix = (object: Manifest): Manifest => ({
    ...object,
    metadata: { ...object.metadata, name: `${object.metadata.name}-${suffix}-run` },
  });
  const before = await getWebhookCallCount(sandbox);
  const responses = await mapInBatches(attempts, async ({ object, verb, patch }) => {
    const response = await sandbox.api[verb](withRunSuffix(object));
    return patch && response.ok ? sandbox.api.patch(withRunSuffix(object), patch) : response;
  });
  const calls = (await getWebhookCallCount(sandbox)) - before;

  // Events are written in order, so those of the attempts come before that of one more denial.
  const last = withRunSuffix(buildClaim(orphan, {}, `${orphan}-last`));
  expect((await sandbox.api.create(last)).status).toBe(403);
  const output = await waitUntil(() => {
    const text = sandbox.getReplica("admission").readOutput();
    return text.includes(`"${last.metadata.name}"`) && text.slice(0, text.lastIndexOf("\n"));
  });
  const decisions: Json[] = output.split("\n").map((line) => JSON.parse(line).data);
  const events = attempts.map(({ object }) =>
    decisions
      .filter((data) => data.object?.name === withRunSuffix(object).metadata.name)
      .map(({ outcome, enforced, classKind, requested, applied, rule }) =>
        JSON.stringify([outcome, enforced, classKind, requested, applied, rule]),
      )
      .sort(),
  );
  return { responses, events, calls };
}

/** Returns a response without the fields that differ between two creates of the same object. */
function normalizeResponse({ status, warnings, body }: ApiResponse): object {
  const { clusterIP: _ip, clusterIPs: _ips, ...spec } = body.spec ?? {};
  const { labels, annotations } = body.metadata ?? {};
  const text = JSON.stringify({ status, warnings, spec, data: body.data, labels, annotations, message: body.message });
  return JSON.parse(
    text
      .replace(/-[rp]-run/g, "")
      .replace(/admission webhook \\"[^"]*\\"/g, "admission webhook")
      .replace(/kube-api-access-\w+/g, "kube-api-access"),
  );
}

/** Both runs go through the routes controller, so a namespace that it missed would look the same in both. */
async function checkResolver({ kubeconfig }: Sandbox, responses: readonly ApiResponse[]): Promise<void> {
  const client = new KubeClient({ kubeconfig });
  const policy = await loadPolicy(client, {}).finally(() => client.close());
  for (const { body: object, warnings } of responses.filter(({ ok }) => ok)) {
    const { group = "", resource = "" } =
      [...governedResources, ...referrerApis].find(({ kind }) => kind === object.kind) ?? {};
    const result = validate(
      policy,
      { operation: "CREATE", group, resource, namespace: object.metadata.namespace, object },
      false,
    );
    expect(result.denial, JSON.stringify(object)).toBeUndefined();
    expect(warnings, JSON.stringify(object)).toEqual(expect.arrayContaining([...result.warnings]));
  }
}
