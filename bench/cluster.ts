/** Creates pods through a real API server, and starts the baseline clusters. */
import {
  type ApiClient,
  buildNamespace,
  buildPod,
  expectSuccess,
  type Manifest,
  startControlPlane,
} from "../e2e/harness/mod.ts";
import { readCapturedPodRequest } from "./reviews.ts";
import { createAll, createClasses } from "./servers.ts";

const GROUP = "admissionregistration.k8s.io/v1";
const rules = [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }];
const selectByName = (values: readonly string[]) => ({
  matchExpressions: [{ key: "kubernetes.io/metadata.name", operator: "In", values }],
});
const { containers, volumes, securityContext } = readCapturedPodRequest().object.spec;

export interface PodRequest {
  api: ApiClient;
  namespace: string;
  /** If undefined, the pod must get `defaultClass`. */
  requestedClass?: string | undefined;
  /** By default, silver. The empty string means that the pod must get no class. */
  defaultClass?: string;
  dryRun?: boolean;
}

/** Sends a create request for a pod of typical size, and returns the API server's response. */
export function sendPod({ api, namespace, requestedClass, dryRun }: PodRequest) {
  const object = buildPod(namespace, { containers, volumes, securityContext, priorityClassName: requestedClass });
  return api.create(object, dryRun ? { query: { dryRun: "All" } } : {});
}

export async function createPod(request: PodRequest) {
  const { priorityClassName = "" } = (await expectSuccess(sendPod(request))).spec;
  const expected = request.requestedClass ?? request.defaultClass ?? "silver";
  if (priorityClassName !== expected)
    throw new Error(
      `a pod in ${request.namespace} has priorityClassName "${priorityClassName}", expected "${expected}"`,
    );
}

/** Repeats a dry run of `request` until it is denied. Throws after 60 s. */
export async function waitUntilDenied(request: PodRequest) {
  for (const start = performance.now(); performance.now() - start < 60_000;) {
    const { body } = await sendPod({ ...request, dryRun: true });
    if (body.code === 403 || body.code === 422) return;
  }
  throw new Error(`class ${request.requestedClass} was not denied in namespace ${request.namespace} within 60 s`);
}

/** Starts a control plane with the benchmarks' classes and `namespaces`, without Classgate. */
export async function startPlainCluster(namespaces: readonly string[]) {
  const cluster = await startControlPlane();
  await createClasses(cluster);
  await createAll(
    cluster,
    namespaces.map((name) => buildNamespace(name)),
  );
  return cluster;
}

/** Returns a mutating and a validating webhook configuration that call `server` for every pod in `namespaces`. */
export function createWebhookConfigurations(
  server: { url: string; ca: string; calls: { path: string }[] },
  namespaces: readonly string[],
): Manifest[] {
  return ["Mutating", "Validating"].map((stage, index) => ({
    apiVersion: GROUP,
    kind: `${stage}WebhookConfiguration`,
    metadata: { name: "peer" },
    webhooks: [
      {
        name: "peer.example.com",
        admissionReviewVersions: ["v1"],
        sideEffects: "None",
        clientConfig: { url: server.url + server.calls[index].path, caBundle: btoa(server.ca) },
        namespaceSelector: selectByName(namespaces),
        rules,
      },
    ],
  }));
}
