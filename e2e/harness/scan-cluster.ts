// Fixtures for a small cluster that has no rules.
import {
  type ApiClient,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  expectSuccess,
  installManifests,
  type Manifest,
} from "./mod.ts";

export const INJECTION_PAYLOAD = '</td><img src=x onerror="alert(1)">\u001b[2J';

export function createPodSpec(priorityClassName?: string, cpu = "500m", memory = "1Gi") {
  return {
    priorityClassName,
    containers: [{ name: "app", image: "example.com/app", resources: { requests: { cpu, memory } } }],
  };
}

function createManifest(apiVersion: string, kind: string, metadata: Manifest["metadata"], fields: object): Manifest {
  return { apiVersion, kind, metadata, ...fields };
}

function createWorkload(kind: string, metadata: Manifest["metadata"], priorityClassName?: string): Manifest {
  const labels = { app: metadata.name };
  const template = { metadata: { labels }, spec: createPodSpec(priorityClassName) };
  return createManifest("apps/v1", kind, metadata, { spec: { selector: { matchLabels: labels }, template } });
}

export function createClaim(namespace: string, storageClassName: string, storage: string): Manifest {
  const spec = { storageClassName, accessModes: ["ReadWriteOnce"], resources: { requests: { storage } } };
  return createManifest("v1", "PersistentVolumeClaim", { name: `data-${storageClassName}`, namespace }, { spec });
}

export function createStorageClass(name: string): Manifest {
  return createManifest("storage.k8s.io/v1", "StorageClass", { name }, { provisioner: "example.com/disk" });
}

export function createIngress(namespace: string, className: string): Manifest {
  const metadata = { name: "web", namespace, annotations: { "kubernetes.io/ingress.class": className } };
  const spec = { defaultBackend: { service: { name: "web", port: { number: 80 } } } };
  return createManifest("networking.k8s.io/v1", "Ingress", metadata, { spec });
}

/** Creates the fixtures through `api`. Some team names parse as non-strings in unquoted YAML. */
export async function populateCluster(api: ApiClient): Promise<void> {
  const teams = { "shop-dev": "shop", "shop-prod": "shop", search: "search", batch: "1_000", idle: "no" };
  await installManifests(api, [
    buildPriorityClass("gold", 10_000),
    buildPriorityClass("bronze", 100),
    buildPriorityClass("unused", 50),
    ...["fast", "slow"].map(createStorageClass),
    ...Object.entries(teams).map(([name, team]) => buildNamespace(name, undefined, { team })),
    buildNamespace("cni"),
  ]);
  const setOwner = ({ apiVersion, kind, metadata: { name, uid } }: Manifest, child: Manifest): Manifest => ({
    ...child,
    metadata: { ...child.metadata, ownerReferences: [{ apiVersion, kind, name, uid, controller: true }] },
  });
  const web = await expectSuccess(
    api.create(createWorkload("Deployment", { name: "web", namespace: "shop-prod" }, "gold")),
  );
  const replicaSet = await expectSuccess(
    api.create(setOwner(web, createWorkload("ReplicaSet", { name: "web-1", namespace: "shop-prod" }, "gold"))),
  );
  const completedPod = await expectSuccess(api.create(buildPod("search", createPodSpec("bronze"), "done")));
  await expectSuccess(api.patch(completedPod, { status: { phase: "Succeeded" } }, { subresource: "status" }));
  const objects = [
    ...[1, 2, 3].map((index) => setOwner(replicaSet, buildPod("shop-prod", createPodSpec("gold"), `web-1-${index}`))),
    buildPod("shop-dev", createPodSpec("gold", "250m", "512Mi"), "debug"),
    buildPod("shop-dev", createPodSpec(), "plain"),
    buildPod("search", createPodSpec("gold", "2", "4Gi"), "index"),
    createWorkload("Deployment", { name: "nightly", namespace: "batch" }, "bronze"),
    buildPod("cni", createPodSpec("system-node-critical"), "agent"),
    buildPod("kube-system", createPodSpec("system-cluster-critical"), "dns"),
    createClaim("shop-prod", "fast", "10Gi"),
    createClaim("search", "fast", "1.5Ti"),
  ];
  await Promise.all(objects.map((each) => expectSuccess(api.create(each))));
}
