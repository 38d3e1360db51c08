import { type ApiClient, expectSuccess, type Manifest } from "./api-client.ts";
import { waitUntil } from "./wait-until.ts";

/** A copy of a configuration's webhooks, from which the routes service restores those that were edited. */
const entriesAnnotation = "classgate.dev/entries";

/** The sandbox runs these itself, so the API server never sees them. */
export function isWorkload({ kind }: Manifest): boolean {
  return kind === "Deployment" || kind === "StatefulSet";
}

/** Returns `manifest` with its webhooks calling `origin` instead of their Service. Other kinds are unchanged. */
export function pointWebhooksAt(origin: string, manifest: Manifest): Manifest {
  if (!manifest.kind.endsWith("WebhookConfiguration")) return manifest;
  const redirectWebhook = (webhook: Manifest) => {
    const { service, ...rest } = webhook.clientConfig;
    return { ...webhook, clientConfig: { ...rest, url: origin + service.path } };
  };
  const annotations = { ...manifest.metadata.annotations };
  annotations[entriesAnnotation] &&= JSON.stringify(JSON.parse(annotations[entriesAnnotation]).map(redirectWebhook));
  return {
    ...manifest,
    metadata: { ...manifest.metadata, annotations },
    webhooks: manifest.webhooks?.map(redirectWebhook),
  };
}

/** Applies `manifests`, and deletes those of `previous` that are no longer among them. Like Helm, it keeps CRDs. */
export async function installManifests(
  api: ApiClient,
  manifests: readonly Manifest[],
  previous: readonly Manifest[] = [],
): Promise<void> {
  const isCrd = ({ kind }: Manifest) => kind === "CustomResourceDefinition";
  const isPrerequisite = (manifest: Manifest) => isCrd(manifest) || manifest.kind === "Namespace";
  await Promise.all(manifests.filter(isPrerequisite).map((manifest) => expectSuccess(api.apply(manifest))));
  await Promise.all(manifests.filter(isCrd).map((crd) => waitForCrdServed(api, crd)));
  await Promise.all(
    manifests.filter((manifest) => !isPrerequisite(manifest)).map((manifest) => expectSuccess(api.apply(manifest))),
  );

  const getObjectKey = ({ kind, metadata }: Manifest) => `${kind}/${metadata.namespace}/${metadata.name}`;
  const currentKeys = new Set(manifests.map(getObjectKey));
  const removed = previous.filter((manifest) => !currentKeys.has(getObjectKey(manifest)) && !isCrd(manifest));
  await Promise.all(removed.map((manifest) => api.delete(manifest)));
}

async function waitForCrdServed(api: ApiClient, { spec, metadata }: Manifest): Promise<void> {
  for (const version of spec.versions) {
    const type = { apiVersion: `${spec.group}/${version.name}`, kind: spec.names.kind };
    if (version.served)
      await waitUntil(() => api.serves(type), { what: `the API of ${metadata.name}`, signal: api.closed });
  }
}
