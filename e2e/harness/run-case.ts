import { setTimeout as sleep } from "node:timers/promises";
import { type ClassKind, classKinds, policyResources, type WatchedResource } from "@classgate/policy";
import { expect } from "vitest";
import { buildObject, type CaseStep, type ConformanceCase, classes, pickValues } from "./conformance-cases.ts";
import { dryRun, expectDenial } from "./expectations.ts";
import { type ApiClient, type ApiResponse, expectSuccess, type Json, type Manifest, waitUntil } from "./mod.ts";

/** Waits until every admission replica has a cache entry that satisfies `predicate`. */
export type CacheSyncWaiter = (resource: string, name: string, predicate: (entry: Json) => boolean) => Promise<void>;

/** Runs one case in a cluster that has the cases' classes. No step is retried, and the new Tenant is used at once. */
export async function runCase(api: ApiClient, testCase: ConformanceCase, settled: CacheSyncWaiter): Promise<void> {
  const { clusterDefault, tenant, namespace } = testCase;
  try {
    if (clusterDefault) await setClusterDefault(api, clusterDefault, true, settled);
    if (tenant) await expectSuccess(api.create(tenant));
    await expectSuccess(api.create(namespace));
    const rules = await Promise.all(testCase.buildRules().map((manifest) => expectSuccess(api.create(manifest))));
    for (const stored of rules) await waitUntilApplied(api, stored, settled);
    await runSteps(api, testCase, settled);
  } finally {
    if (clusterDefault) await setClusterDefault(api, clusterDefault, false, settled);
  }
}

/** Waits until admission has cached the generation of `stored`, and its status says that the routes include it. */
export async function waitUntilApplied(api: ApiClient, stored: Manifest, settled: CacheSyncWaiter): Promise<void> {
  const { name = "", generation } = stored.metadata;
  const { resource } = policyResources.find(({ kind }) => kind === stored.kind) as WatchedResource;
  await settled(resource, name, (entry) => entry?.generation === generation);
  await waitUntil(
    async () =>
      ((await expectSuccess(api.get(stored))).status?.conditions ?? []).some(
        (condition: Json) =>
          condition.type === "Ready" && condition.observedGeneration === generation && condition.status === "True",
      ),
    { what: `${stored.kind} ${name} to be Ready`, interval: 100 },
  );
}

async function expireGrant(api: ApiClient, name: string, settled: CacheSyncWaiter): Promise<void> {
  const end = Date.now() + 2000;
  const grant = { apiVersion: "classgate.dev/v1alpha1", kind: "ClassGrant", metadata: { name } };
  const { metadata } = await expectSuccess(api.patch(grant, { spec: { expires: new Date(end).toISOString() } }));
  await settled("classgrants", name, (entry) => entry?.generation === metadata.generation);
  await sleep(end - Date.now() + 1);
}

/** Kubernetes injects a default from a cache of its own, and Classgate sees it after the pipeline's lag. */
async function setClusterDefault(
  api: ApiClient,
  marked: Manifest,
  isDefault: boolean,
  settled: CacheSyncWaiter,
): Promise<void> {
  const { name = "" } = marked.metadata;
  const { resource, usedBy, classFields } = classKinds.find(({ kind }) => kind === marked.kind) as ClassKind;
  await expectSuccess(
    api.replace(isDefault ? marked : (classes.find(({ metadata }) => metadata.name === name) as Manifest)),
  );
  await settled(resource, name, (entry) => entry?.clusterDefault === isDefault);
  await waitUntil(async () => {
    const probe = await expectSuccess(api.create(buildObject(usedBy[0]?.kind ?? "", "default", "probe"), dryRun));
    return (classFields[0].path.reduce((parent, key) => parent[key], probe) === name) === isDefault;
  });
}

async function runSteps(
  api: ApiClient,
  { id, tenant, steps }: ConformanceCase,
  settled: CacheSyncWaiter,
): Promise<void> {
  let last: Json;
  let manifest: Manifest | undefined;
  for (const [index, step] of steps.entries()) {
    const { create, apply, rules, update, subresource, refused: denialSubstrings } = step;
    const options = subresource ? { subresource } : {};
    const kind = create ?? apply;
    const object = kind ? buildObject(kind, id, `step-${index}`, step.with) : undefined;
    manifest = object ?? manifest;
    const send = (): Promise<ApiResponse> =>
      object ? api[apply ? "apply" : "create"](object) : api.patch(last, update, options);
    if (step.expire) {
      await expireGrant(api, `${id}-${step.expire}`, settled);
    } else if (step.again) {
      last = await expectAdmitted(await api.apply(manifest as Manifest), step);
    } else if (rules) {
      await waitUntilApplied(
        api,
        await expectSuccess(api.patch(tenant as Manifest, [{ op: "add", path: "/spec", value: rules }])),
        settled,
      );
    } else if (!denialSubstrings) {
      last = await expectAdmitted(await send(), step);
    } else if (object) {
      expectDenial(await send(), denialSubstrings);
      expect((await api.get(object)).status).toBe(404);
    } else {
      const before = pickValues(await expectSuccess(api.get(last)), update);
      expectDenial(await send(), denialSubstrings);
      expect(pickValues(await expectSuccess(api.get(last)), update)).toEqual(before);
    }
  }
}

async function expectAdmitted(response: ApiResponse, { warns, gets = {} }: CaseStep): Promise<Json> {
  const stored = await expectSuccess(response);
  expect(pickValues(stored, gets)).toEqual(gets);
  const warnings = response.warnings.filter((warning) => /tenant|ClassPolicy|ClassGrant/.test(warning));
  expect(warnings).toHaveLength(warns ? 1 : 0);
  for (const word of warns ?? []) expect(warnings[0]).toContain(word);
  return stored;
}
