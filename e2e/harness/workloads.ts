import { buildPod, createUniqueName, type Manifest } from "./mod.ts";

/** Returns a Service, a Deployment, a pod, and a pod that has the recheck label, all in `namespace`. */
export function createWorkloads(namespace: string): Manifest[] {
  const metadata = { name: createUniqueName("app"), namespace };
  const labels = { app: metadata.name };
  const template = { metadata: { labels }, spec: buildPod(namespace).spec };
  return [
    { apiVersion: "v1", kind: "Service", metadata, spec: { ports: [{ port: 80 }] } },
    { apiVersion: "apps/v1", kind: "Deployment", metadata, spec: { selector: { matchLabels: labels }, template } },
    buildPod(namespace),
    { ...buildPod(namespace), metadata: { ...metadata, labels: { "classgate.dev/recheck": "true" } } },
  ];
}
