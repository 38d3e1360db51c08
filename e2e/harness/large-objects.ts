/** Objects that the API server accepts, and that are as large as possible. */
import { limits } from "@classgate/policy";
import {
  type ApiClient,
  buildClassPolicy,
  buildNamespace,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  type Manifest,
  waitUntil,
} from "./mod.ts";

const CONCURRENCY = 4;

/** Returns valid labels whose JSON size is close to `bytes` and does not exceed it. */
export function generateLabels(bytes: number): Record<string, string> {
  const createLabel = (index: number) => [`${index}`.padStart(47, "k"), "v".repeat(47)];
  return Object.fromEntries(Array.from({ length: Math.floor((bytes - 1) / 100) }, (_, index) => createLabel(index)));
}

export function buildLargeNamespace(name: string, tenantName: string): Manifest {
  return buildNamespace(name, tenantName, generateLabels(1_400_000));
}

/** The API server writes each `<` as six bytes. */
export function buildLargeClass(name: string): Manifest {
  return { ...buildPriorityClass(name), description: "<".repeat(750_000) };
}

export function generateLongNames(prefix: string, count: number = limits.names): string[] {
  return Array.from({ length: count }, (_, index) => `${prefix}-${index}`.padEnd(46, "x"));
}

/** Returns a Tenant of about 245 kB. */
export function buildLargeTenant(name: string): Manifest {
  return buildTenant(name, { priorityClasses: { allowed: generateLongNames(name) } });
}

export function createAll(api: ApiClient, objects: readonly Manifest[]): Promise<void> {
  return retryForEach(objects, async (object) => {
    const response = await api.create(object);
    if (response.status !== 409) await expectSuccess(response);
  });
}

export function removeAll(api: ApiClient, objects: readonly Manifest[]): Promise<void> {
  return retryForEach(objects, (object) => deleteObject(api, object));
}

/** Deletes `object`. Returns true if it did not exist. */
export async function deleteObject(api: ApiClient, object: Manifest): Promise<boolean> {
  const { status, body } = await api.delete(object);
  // No controller manager runs to finalize the namespace.
  if (body.kind === "Namespace") await api.replace({ ...body, spec: {} }, { subresource: "finalize" });
  return status === 404;
}

async function retryForEach(
  objects: readonly Manifest[],
  attempt: (object: Manifest) => Promise<unknown>,
): Promise<void> {
  const queue = objects.values();
  const runWorker = async () => {
    for (const object of queue) await waitUntil(() => attempt(object), { what: `a write of ${object.metadata.name}` });
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, runWorker));
}

/** Returns `count` ClassPolicies that each select on a label key of their own, `${prefix}-${index}`. */
export function createOwnKeyPolicies(prefix: string, count: number): Manifest[] {
  return Array.from({ length: count }, (_, index) => {
    const name = `${prefix}-${index}`;
    return buildClassPolicy(name, {
      namespaceSelector: { matchLabels: { [name]: "true" } },
      priorityClasses: { allowed: ["silver", name], default: "silver" },
      loadBalancerClasses: { allowed: [`example.com/${name}`] },
    });
  });
}
