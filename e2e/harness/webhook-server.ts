// Other projects' webhooks, served on loopback.
import { once } from "node:events";
import { createServer } from "node:https";
import { json } from "node:stream/consumers";
import { createCa, issueCertificate } from "@classgate/pki";
import { expectSuccess, type Json, type Sandbox } from "@classgate/sandbox";

export interface WebhookOptions {
  kind: "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration";
  name: string;
  resources: string[];
  namespaceLabels: Record<string, string>;
  /** Returns the AdmissionResponse for `object`, without its uid. */
  respond(object: Json): Json;
  /** More fields of the webhook entry, such as `timeoutSeconds`. */
  fields?: object;
}

/** Registers a webhook for creates and updates. Returns a function that removes it. */
export async function startWebhook(sandbox: Sandbox, options: WebhookOptions): Promise<() => Promise<void>> {
  const { kind, name, resources, namespaceLabels, respond, fields } = options;
  const ca = await createCa({ commonName: name });
  const { cert, key } = await issueCertificate(ca, {
    commonName: name,
    ipAddresses: ["127.0.0.1"],
    usages: ["server"],
  });
  const server = createServer({ cert, key, keepAliveTimeout: 0 }, async (incoming, outgoing) => {
    const { request, ...review } = await json(incoming);
    const response = { uid: request.uid, ...(await respond(request.object)) };
    outgoing.setHeader("content-type", "application/json").end(JSON.stringify({ ...review, response }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const webhook = {
    name: `${name}.example.com`,
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    clientConfig: { url: `https://127.0.0.1:${server.address().port}`, caBundle: btoa(ca.cert) },
    rules: [{ apiGroups: ["*"], apiVersions: ["v1"], operations: ["CREATE", "UPDATE"], resources }],
    namespaceSelector: { matchLabels: namespaceLabels },
    ...fields,
  };
  const configuration = await expectSuccess(
    sandbox.api.create({
      apiVersion: "admissionregistration.k8s.io/v1",
      kind,
      metadata: { name },
      webhooks: [webhook],
    }),
  );
  await sandbox.waitForAdmissionConfig();
  return async () => {
    await expectSuccess(sandbox.api.delete(configuration));
    server.close().closeAllConnections();
  };
}
