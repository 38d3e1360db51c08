import { randomUUID } from "node:crypto";
import { type ApiClient, expectSuccess, type Manifest } from "./api-client.ts";
import { waitUntil } from "./wait-until.ts";

/**
 * Waits until the API server has loaded every webhook configuration and admission policy created so far. It reads them
 * from watches and reports no progress, so this creates one more of each kind that denies only a probe, and polls it.
 */
export async function waitForAdmissionConfig(api: ApiClient, server: string): Promise<void> {
  const id = randomUUID();
  const rules = [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["configmaps"] }];
  const buildManifest = (kind: string, name: string, fields: object): Manifest => ({
    apiVersion: "admissionregistration.k8s.io/v1",
    kind,
    metadata: { name },
    ...fields,
  });
  // The API server does not trust its own certificate as a webhook's, so each call fails.
  const createWebhookBuilder = (kind: string) => (name: string, objectSelector: object) => {
    const commonFields = { admissionReviewVersions: ["v1"], sideEffects: "None", clientConfig: { url: server } };
    return [
      buildManifest(kind, name, {
        webhooks: [{ name: `${name}.classgate.dev`, rules, objectSelector, ...commonFields }],
      }),
    ];
  };
  const buildPolicy = (name: string, objectSelector: object) => [
    buildManifest("ValidatingAdmissionPolicy", name, {
      spec: { matchConstraints: { resourceRules: rules, objectSelector }, validations: [{ expression: "false" }] },
    }),
    buildManifest("ValidatingAdmissionPolicyBinding", name, {
      spec: { policyName: name, validationActions: ["Deny"] },
    }),
  ];

  const builders = [
    createWebhookBuilder("MutatingWebhookConfiguration"),
    createWebhookBuilder("ValidatingWebhookConfiguration"),
    buildPolicy,
  ];
  await Promise.all(
    builders.map(async (build, index) => {
      const name = `barrier-${index}-${id}`;
      const labels = { barrier: name };
      const objects = build(name, { matchLabels: labels });
      const probe = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "probe", namespace: "default", labels } };
      for (const object of objects) await expectSuccess(api.create(object));
      await waitUntil(
        async () => {
          const { ok, body } = await api.create(probe, { query: { dryRun: "All" } });
          return !ok && body.message.includes(name);
        },
        { what: "the API server to load its admission configuration", interval: 100, signal: api.closed },
      );
      for (const object of objects) await expectSuccess(api.delete(object));
    }),
  );
}
