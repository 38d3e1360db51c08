import {
  getCollectionPath,
  hasStatus,
  ignoreStatus,
  type KubeClient,
  type KubeObject,
  type k8s,
} from "@classgate/kube";

/** The second is their name in observe mode. */
const CONFIGURATION_NAMES = ["classgate", "classgate-observe"];
const MODE_ANNOTATION = "classgate.dev/certificates";
/** The routes controller writes the same objects, so conflicts are expected. */
const MAX_ATTEMPTS = 5;

export const webhookConfigurations = ["mutating", "validating"].flatMap((kind) =>
  CONFIGURATION_NAMES.map((name) => {
    const collection = {
      group: "admissionregistration.k8s.io",
      versions: ["v1"],
      resource: `${kind}webhookconfigurations`,
      fieldSelector: `metadata.name=${name}`,
    };
    return { collection, path: `${getCollectionPath(collection, "v1")}/${name}` };
  }),
);

type WebhookConfiguration = KubeObject<k8s.V1MutatingWebhookConfiguration | k8s.V1ValidatingWebhookConfiguration>;

/** Returns the fields that `injectCaBundle` depends on. Fallback entries copy an existing bundle, so they do not change the result. */
export function getCaBundleState({ metadata, webhooks = [] }: WebhookConfiguration): unknown {
  return [metadata.annotations?.[MODE_ANNOTATION], new Set(webhooks.map(({ clientConfig }) => clientConfig.caBundle))];
}

/** Sets the `caBundle` of every webhook in the configuration at `path` to `trusted`. */
export async function injectCaBundle(
  client: KubeClient,
  path: string,
  trusted: string,
  remainingAttempts = MAX_ATTEMPTS,
): Promise<void> {
  const configuration = await client.call<WebhookConfiguration>("GET", path).catch(ignoreStatus(404));
  // During an upgrade to another certificate mode, this process still runs but no longer owns the field.
  if (configuration?.metadata.annotations?.[MODE_ANNOTATION] !== "self-managed") return;

  const caBundle = Buffer.from(trusted).toString("base64");
  const webhooks = (configuration.webhooks ?? [])
    .filter(({ clientConfig }) => clientConfig.caBundle !== caBundle)
    .map(({ name }) => ({ name, clientConfig: { caBundle } }));
  if (webhooks.length === 0) return;
  try {
    await client.call("PATCH", path, {
      contentType: "application/strategic-merge-patch+json",
      body: { metadata: { resourceVersion: configuration.metadata.resourceVersion }, webhooks },
    });
  } catch (err) {
    if (remainingAttempts === 1 || !hasStatus(err, 409)) throw err;
    await injectCaBundle(client, path, trusted, remainingAttempts - 1);
  }
}
