import { randomBytes } from "node:crypto";
import type { Manifest } from "@classgate/sandbox";

export const tenantLabel = "capsule.clastix.io/tenant";

export function createUniqueName(prefix: string): string {
  return `${prefix}-${randomBytes(4).toString("hex")}`;
}

export function buildTenant(name: string, spec: object = {}): Manifest {
  return { apiVersion: "capsule.clastix.io/v1beta2", kind: "Tenant", metadata: { name }, spec };
}

export function buildNamespace(name: string, tenantName?: string, labels: Record<string, string> = {}): Manifest {
  const membership = tenantName === undefined ? {} : { [tenantLabel]: tenantName };
  return { apiVersion: "v1", kind: "Namespace", metadata: { name, labels: { ...membership, ...labels } } };
}

export function buildPriorityClass(name: string, value = 100, labels: Record<string, string> = {}): Manifest {
  return { apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass", metadata: { name, labels }, value };
}

export function buildPod(namespaceName: string, spec: object = {}, name = createUniqueName("pod")): Manifest {
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, namespace: namespaceName },
    spec: { containers: [{ name: "app", image: "example.com/app" }], ...spec },
  };
}

export function buildClassPolicy(name: string, spec: object): Manifest {
  return { apiVersion: "classgate.dev/v1alpha1", kind: "ClassPolicy", metadata: { name }, spec };
}

export function buildClassGrant(name: string, spec: object): Manifest {
  return { apiVersion: "classgate.dev/v1alpha1", kind: "ClassGrant", metadata: { name }, spec };
}

export function buildClassDefinition(name: string, spec: object): Manifest {
  return { apiVersion: "classgate.dev/v1alpha1", kind: "ClassDefinition", metadata: { name }, spec };
}

export function buildClassQuota(name: string, spec: object): Manifest {
  return { apiVersion: "classgate.dev/v1alpha1", kind: "ClassQuota", metadata: { name }, spec };
}
