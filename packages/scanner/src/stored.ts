import type { KubeObject } from "@classgate/kube";
import type { Workload } from "./workloads.ts";

export interface StoredObject extends KubeObject {
  spec?: { replicas?: number };
  status?: { phase?: string; conditions?: { type: string; status: string }[] };
}

export function getController({ metadata }: StoredObject): Workload | undefined {
  const owner = metadata.ownerReferences?.find(({ controller }) => controller);
  return owner && { apiVersion: owner.apiVersion, kind: owner.kind, name: owner.name, uid: owner.uid };
}

/** True if `object` no longer uses a class and will not create an object that does. */
export function isInactive(resource: string, object: StoredObject): boolean {
  const { metadata, spec, status } = object;
  if (metadata.deletionTimestamp) return true;
  switch (resource) {
    case "pods":
      return status?.phase === "Succeeded" || status?.phase === "Failed";
    case "jobs":
      return status?.conditions?.some((c) => c.status === "True" && /^(Complete|Failed)$/.test(c.type)) ?? false;
    // An old revision. The Deployment's own template defines its future pods.
    case "replicasets":
      return spec?.replicas === 0 && getController(object) !== undefined;
    default:
      return false;
  }
}
