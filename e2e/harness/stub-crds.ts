// CRDs with the names of other projects' resources and no schema, which is all that Classgate depends on.
import { classKinds, governedResources } from "@classgate/policy";
import type { Json, Manifest } from "./mod.ts";

interface ResourceType {
  group: string;
  versions: readonly string[];
  resource: string;
  kind: string;
}

export const anyObject = { type: "object", "x-kubernetes-preserve-unknown-fields": true };

export function buildStubCrd(
  api: ResourceType,
  scope: "Cluster" | "Namespaced",
  openAPIV3Schema: Json = anyObject,
): Manifest {
  const { group, versions, resource, kind } = api;
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    // The API server requires this annotation in groups under k8s.io.
    metadata: { name: `${resource}.${group}`, annotations: { "api-approved.kubernetes.io": "unapproved, a stub" } },
    spec: {
      group,
      scope,
      names: { kind, plural: resource },
      versions: versions.map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        subresources: { status: {} },
        schema: { openAPIV3Schema },
      })),
    },
  };
}

/** Returns the stub CRD of a class or a governed `kind`. `versions` defaults to those in the kind table. */
export function buildStubCrdForKind(kind: string, versions?: readonly string[]): Manifest {
  const api = [...classKinds, ...governedResources].find((known) => known.kind === kind);
  if (!api) throw new Error(`${kind} is neither a class nor governed.`);
  return buildStubCrd({ ...api, versions: versions ?? api.versions }, "template" in api ? "Namespaced" : "Cluster");
}

/** The CRDs that the cases of admission.yaml need beyond Kubernetes itself. */
export const caseStubCrds: Manifest[] = ["GatewayClass", "Gateway", "WorkloadPriorityClass"].map((kind) =>
  buildStubCrdForKind(kind),
);

export const clusterQueueStubCrd: Manifest = buildStubCrd(
  { group: "kueue.x-k8s.io", versions: ["v1beta1"], resource: "clusterqueues", kind: "ClusterQueue" },
  "Cluster",
);
