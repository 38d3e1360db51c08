// The sandbox and the objects that the tests of ClassQuota share.
import { getLedgerName, LEDGERS_PATH, type LedgerSpec } from "@classgate/quota";
import { expect } from "vitest";
import {
  type ApiClient,
  buildClassQuota,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  createUniqueName,
  expectSuccess,
  type Json,
  type Manifest,
  pipeline,
  type Sandbox,
  type SandboxOptions,
  startTestSandbox,
  waitUntil,
} from "../harness/mod.ts";
import { createReadyQuota } from "../harness/quotas.ts";
import { useSharedSandbox } from "../harness/shared-sandbox.ts";

/** The namespace label by which each test's quota selects its own namespaces. */
export const CASE_LABEL = "example.com/case";

/** Starts a sandbox that has the PriorityClasses bronze, silver and gold, and the StorageClasses fast and slow. */
export async function startQuotaSandbox(options: SandboxOptions): Promise<Sandbox> {
  const sandbox = await startTestSandbox(options);
  const classes = [
    ...["bronze", "silver", "gold"].map((name, index) => buildPriorityClass(name, 100 * (index + 1))),
    ...["fast", "slow"].map((name) => ({
      apiVersion: "storage.k8s.io/v1",
      kind: "StorageClass",
      metadata: { name },
      provisioner: "example.com/disk",
      allowVolumeExpansion: true,
    })),
  ];
  await Promise.all(classes.map((object) => expectSuccess(sandbox.api.create(object))));
  return sandbox;
}

export function useQuotaSandbox(): () => Sandbox {
  const options = { services: [...pipeline, "routes", "quota"], replicas: { admission: 3 }, controllers: true };
  return useSharedSandbox("quota", () => startQuotaSandbox(options));
}

/** Creates a namespace that the quota `caseName` selects, and returns its name. */
export async function createNamespace(api: ApiClient, caseName: string, team?: string): Promise<string> {
  const name = createUniqueName(caseName);
  await expectSuccess(api.create(buildNamespace(name, undefined, { [CASE_LABEL]: caseName, ...(team && { team }) })));
  return name;
}

/** Applies the quota `name` for the namespaces of the case `name`, and returns it once it is ready. */
export function applyQuota(sandbox: Sandbox, name: string, spec: object): Promise<Json> {
  const namespaceSelector = { matchLabels: { [CASE_LABEL]: name } };
  return createReadyQuota(sandbox, buildClassQuota(name, { namespaceSelector, groupBy: "team", ...spec }));
}

export async function getLedger(api: ApiClient, quota: Json, group: string): Promise<LedgerSpec> {
  return (await expectSuccess(api.request("GET", `${LEDGERS_PATH}/${getLedgerName(quota.metadata, group)}`))).spec;
}

/** Waits until the ledger of `group` has no reservation, and has `expected` as the usage of each item. */
export async function waitForUsage(api: ApiClient, quota: Json, group: string, ...expected: object[]): Promise<void> {
  await waitUntil(async () => {
    const { used, reservations } = await getLedger(api, quota, group);
    expect(reservations).toEqual({});
    expect(Object.values(used)).toEqual(expect.arrayContaining(expected));
  });
}

export function buildSizedPod(namespace: string, priorityClassName: string | undefined, cpu = "100m"): Manifest {
  const containers = [{ name: "app", image: "example.com/app", resources: { requests: { cpu } } }];
  return buildPod(namespace, { priorityClassName, containers });
}

export function resizePod(api: ApiClient, pod: Manifest, cpu: string) {
  const patch = [{ op: "replace", path: "/spec/containers/0/resources/requests/cpu", value: cpu }];
  return api.patch(pod, patch, { subresource: "resize" });
}

export function buildSizedClaim(namespace: string, storage: string, spec: object): Manifest {
  return {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name: createUniqueName("claim"), namespace },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage } }, ...spec },
  };
}

/** Expects that creating `object` fails with `code` and a message that contains `text`, and stores nothing. */
export async function expectDenied(api: ApiClient, object: Manifest, text: string, code = 403): Promise<void> {
  const { status, body } = await api.create(object);
  const reason = code === 403 ? "Forbidden" : "ServiceUnavailable";
  expect([status, body.reason, body.message]).toEqual([code, reason, expect.stringContaining(text)]);
  expect((await api.get(object)).status).toBe(404);
}

/** Returns the value of the counter `name` in each admission replica. */
export function readAdmissionCounters(sandbox: Sandbox, name: string): Promise<number[]> {
  return Array.fromAsync(sandbox.listReplicas("admission"), async (replica) =>
    (await replica.scrapeMetrics()).getValue(name),
  );
}
