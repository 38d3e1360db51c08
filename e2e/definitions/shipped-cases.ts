// Each way in which an object of another project names a class, written from that project's CRDs.
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { guessPlural } from "@classgate/policy";
import { getChartPath } from "../harness/helm.ts";
import { buildPod, type Manifest, parseManifests } from "../harness/mod.ts";

export const definitionsDirectory = getChartPath("charts/admission/files/definitions");
export const shippedNames = readdirSync(definitionsDirectory).map((file) => basename(file, ".yaml"));

export function readShippedDefinition(name: string): { definition: Manifest; role: Manifest } {
  const [definition, role] = parseManifests(readFileSync(`${definitionsDirectory}/${name}.yaml`, "utf8"));
  return { definition, role };
}

export interface ShippedCase {
  definition: string;
  apiVersion: string;
  kind: string;
  /** The field that a denial names. */
  field: string;
  getFields(className: string): { metadata?: object; spec?: object };
}

const BUILT_IN_SPECS: Record<string, object> = {
  Pod: buildPod("any").spec,
  Ingress: { defaultBackend: { service: { name: "web", port: { number: 80 } } } },
};

export function buildCaseObject(
  shippedCase: ShippedCase,
  namespace: string,
  name: string,
  className: string,
): Manifest {
  const { apiVersion, kind, getFields } = shippedCase;
  const { metadata, spec } = getFields(className);
  return { apiVersion, kind, metadata: { name, namespace, ...metadata }, spec: { ...BUILT_IN_SPECS[kind], ...spec } };
}

/** Returns the API of a `type` such as `batch.volcano.sh/v1alpha1/Job`. */
export function parseType(type: string) {
  const [kind, version, group = ""] = type.split("/").reverse();
  const apiVersion = group ? `${group}/${version}` : version;
  return { apiVersion, group, versions: [version], kind, resource: guessPlural(kind) };
}

/** The type of each definition's classes. */
export const classTypes: Record<string, string> = {
  "bucket-access-classes": "objectstorage.k8s.io/v1alpha2/BucketAccessClass",
  "bucket-classes": "objectstorage.k8s.io/v1alpha2/BucketClass",
  "cluster-issuers": "cert-manager.io/v1/ClusterIssuer",
  "cluster-secret-stores": "external-secrets.io/v1/ClusterSecretStore",
  "kai-queues": "scheduling.run.ai/v2/Queue",
  "volcano-queues": "scheduling.volcano.sh/v1beta1/Queue",
  "volume-group-snapshot-classes": "groupsnapshot.storage.k8s.io/v1/VolumeGroupSnapshotClass",
  "volume-snapshot-classes": "snapshot.storage.k8s.io/v1/VolumeSnapshotClass",
};

function createCase(definition: string, type: string, field: string, getFields: ShippedCase["getFields"]): ShippedCase {
  const { apiVersion, kind } = parseType(type);
  return { definition, apiVersion, kind, field, getFields };
}

function createSpecCase(definition: string, type: string, key: string): ShippedCase {
  return createCase(definition, type, `spec.${key}`, (name) => ({ spec: { [key]: name } }));
}

function createMetadataCase(definition: string, type: string, map: string, key: string, siblings = {}): ShippedCase {
  return createCase(definition, type, key, (name) => ({ metadata: { [map]: { [key]: name, ...siblings } } }));
}

const toStoreReference = (name: string) => ({ kind: "ClusterSecretStore", name });
/** A namespaced store is no class, whatever its name. */
const localStore = { name: "local" };
const EXTERNAL_SECRET = "external-secrets.io/v1/ExternalSecret";

export const shippedCases: ShippedCase[] = [
  createSpecCase("volume-snapshot-classes", "snapshot.storage.k8s.io/v1/VolumeSnapshot", "volumeSnapshotClassName"),
  createSpecCase(
    "volume-group-snapshot-classes",
    "groupsnapshot.storage.k8s.io/v1/VolumeGroupSnapshot",
    "volumeGroupSnapshotClassName",
  ),
  ...[
    "cert-manager.io/v1/Certificate",
    "cert-manager.io/v1/CertificateRequest",
    "acme.cert-manager.io/v1/Order",
    "acme.cert-manager.io/v1/Challenge",
  ].map((type) =>
    createCase("cluster-issuers", type, "spec.issuerRef.name", (name) => ({
      spec: { issuerRef: { kind: "ClusterIssuer", name } },
    })),
  ),
  ...[
    "networking.k8s.io/v1/Ingress",
    "gateway.networking.k8s.io/v1/Gateway",
    "gateway.networking.k8s.io/v1/ListenerSet",
  ].flatMap((type) => [
    createMetadataCase("cluster-issuers", type, "annotations", "cert-manager.io/cluster-issuer"),
    createMetadataCase("cluster-issuers", type, "annotations", "cert-manager.io/issuer", {
      "cert-manager.io/issuer-kind": "ClusterIssuer",
    }),
  ]),
  createSpecCase("schedulers", "v1/Pod", "schedulerName"),
  createSpecCase("volcano-queues", "scheduling.volcano.sh/v1beta1/PodGroup", "queue"),
  createSpecCase("volcano-queues", "batch.volcano.sh/v1alpha1/Job", "queue"),
  createSpecCase("volcano-queues", "flow.volcano.sh/v1alpha1/JobTemplate", "queue"),
  createCase("volcano-queues", "batch.volcano.sh/v1alpha1/CronJob", "spec.jobTemplate.spec.queue", (queue) => ({
    spec: { jobTemplate: { spec: { queue } } },
  })),
  createMetadataCase("volcano-queues", "v1/Pod", "annotations", "scheduling.volcano.sh/queue-name"),
  createSpecCase("kai-queues", "scheduling.run.ai/v2alpha2/PodGroup", "queue"),
  createMetadataCase("kai-queues", "scheduling.run.ai/v2alpha2/PodGroup", "labels", "kai.scheduler/queue"),
  createMetadataCase("kai-queues", "v1/Pod", "labels", "kai.scheduler/queue"),
  createCase("cluster-secret-stores", EXTERNAL_SECRET, "spec.secretStoreRef.name", (name) => ({
    spec: { secretStoreRef: toStoreReference(name) },
  })),
  ...["data", "dataFrom"].map((list) =>
    createCase("cluster-secret-stores", EXTERNAL_SECRET, `spec.${list}[1].sourceRef.storeRef.name`, (name) => ({
      spec: {
        secretStoreRef: localStore,
        [list]: [localStore, toStoreReference(name)].map((storeRef) => ({ sourceRef: { storeRef } })),
      },
    })),
  ),
  createCase(
    "cluster-secret-stores",
    "external-secrets.io/v1alpha1/PushSecret",
    "spec.secretStoreRefs[1].name",
    (name) => ({
      spec: { secretStoreRefs: [{ labelSelector: { matchLabels: { a: "b" } } }, toStoreReference(name)] },
    }),
  ),
  createSpecCase("bucket-classes", "objectstorage.k8s.io/v1alpha2/BucketClaim", "bucketClassName"),
  createSpecCase("bucket-access-classes", "objectstorage.k8s.io/v1alpha2/BucketAccess", "bucketAccessClassName"),
];
