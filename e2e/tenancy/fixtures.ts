import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import {
  type ApiClient,
  type ApiResponse,
  buildNamespace,
  buildTenant,
  createUniqueName,
  expectSuccess,
  findPrograms,
  type Json,
  type Manifest,
  type Sandbox,
  waitUntil,
} from "../harness/mod.ts";
import { createMemberClient, isAuthorized } from "../harness/tenancy-clients.ts";

export const RBAC = "rbac.authorization.k8s.io";

export function storageClass(name: string): Manifest {
  return { apiVersion: "storage.k8s.io/v1", kind: "StorageClass", metadata: { name }, provisioner: "example.com/disk" };
}

export function ingressClass(name: string): Manifest {
  const spec = { controller: "example.com/ingress" };
  return { apiVersion: "networking.k8s.io/v1", kind: "IngressClass", metadata: { name }, spec };
}

export function buildClaim(namespace: string, storageClassName?: string): Manifest {
  const spec = { storageClassName, accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  return {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name: createUniqueName("claim"), namespace },
    spec,
  };
}

export function buildIngress(namespace: string, ingressClassName?: string): Manifest {
  const spec = { ingressClassName, defaultBackend: { service: { name: "web", port: { number: 80 } } } };
  return {
    apiVersion: "networking.k8s.io/v1",
    kind: "Ingress",
    metadata: { name: createUniqueName("web"), namespace },
    spec,
  };
}

export function roleBinding(namespace: string, name: string, role = "admin", labels = {}): Manifest {
  return {
    apiVersion: `${RBAC}/v1`,
    kind: "RoleBinding",
    metadata: { name, namespace, labels },
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: role },
    subjects: [{ kind: "User", name: "guest" }],
  };
}

export function toUserSubjects(...names: string[]): object[] {
  return names.map((name) => ({ kind: "User", name }));
}

/** Creates a Tenant with one owner. */
export async function createOwnedTenant(sandbox: Sandbox, spec: object = {}, name = createUniqueName("tenant")) {
  const user = createUniqueName("user");
  await expectSuccess(sandbox.api.create(buildTenant(name, { owners: toUserSubjects(user), ...spec })));
  return { name, user, owner: createMemberClient(sandbox, user) };
}

/** Creates a Tenant and, as its owner, a namespace. Waits until the owner has RBAC permissions in it. */
export async function createTenantWithNamespace(sandbox: Sandbox, spec: object = {}) {
  const owned = await createOwnedTenant(sandbox, spec);
  const home = createUniqueName("home");
  await expectSuccess(owned.owner.create(buildNamespace(home)));
  await waitForTenantStatus(sandbox, owned.name, (status) => status.namespaces.includes(home));
  await waitUntil(() => isAuthorized(owned.owner, home));
  return { ...owned, home };
}

/** Waits for a status that describes the current spec and satisfies `predicate`. */
export function waitForTenantStatus(
  sandbox: Sandbox,
  name: string,
  predicate: (status: Json) => boolean = () => true,
): Promise<Json> {
  return waitUntil(
    async () => {
      const { metadata, status } = await expectSuccess(sandbox.api.get(buildTenant(name)));
      return status?.observedGeneration === metadata.generation && predicate(status) && status;
    },
    { what: `the status of ${name}` },
  );
}

/** Waits for a `Ready` condition with `reason`, at the object's current generation. */
export function waitForReadyReason(sandbox: Sandbox, object: Manifest, reason: string): Promise<Json> {
  return waitUntil(
    async () => {
      const { metadata, status } = await expectSuccess(sandbox.api.get(object));
      const ready = status?.conditions[0];
      return ready?.observedGeneration === metadata.generation && ready.reason === reason && ready;
    },
    { what: `${reason} on ${object.metadata.name}` },
  );
}

/** Returns each RoleBinding in `namespace`, as `role: subject, subject`, by name. */
export async function listBindings(sandbox: Sandbox, namespace: string): Promise<Record<string, string>> {
  const { items } = await expectSuccess(sandbox.api.list(`${RBAC}/v1`, "RoleBinding", namespace));
  return Object.fromEntries(
    items.map(({ metadata, roleRef, subjects = [] }: Json) => [
      metadata.name,
      `${roleRef.name}: ${subjects.map(({ name }: Json) => name).join(", ")}`,
    ]),
  );
}

export function expectStatus(response: ApiResponse, code: number, reason: string, text: string): void {
  expect(response.body).toMatchObject({ kind: "Status", code, reason, message: expect.stringContaining(text) });
  expect(response.status).toBe(code);
}

export async function expectCreateDenied(sandbox: Sandbox, client: ApiClient, object: Manifest, text: string) {
  expectStatus(await client.create(object), 403, "Forbidden", text);
  expect((await sandbox.api.get(object)).status).toBe(404);
}

/** Returns a kubectl command line that uses the catalog as its server. */
export async function getKubectlCommand(sandbox: Sandbox, kubeconfig: string): Promise<[string, ...string[]]> {
  const { kubectl } = await findPrograms(["kubectl"]);
  const cache = join(sandbox.dir, "kubectl-cache");
  return [kubectl, "--kubeconfig", kubeconfig, "--cache-dir", cache, "--server", sandbox.getReplica("catalog").url];
}

export async function runCommand([program, ...rest]: [string, ...string[]], ...args: string[]): Promise<string> {
  const { stdout, stderr } = await promisify(execFile)(program, [...rest, ...args]);
  expect(stderr).toBe("");
  return stdout;
}
