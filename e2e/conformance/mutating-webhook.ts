// Other projects' mutating webhooks.
import { NAME_LABEL, WORKLOAD_PRIORITY_LABEL } from "@classgate/policy";
import type { Json, Sandbox } from "../harness/mod.ts";
import { registerWebhook } from "../harness/webhook.ts";

interface WebhookOptions {
  /** The API server calls configurations in the order of their names, and Classgate's is `classgate`. */
  name: string;
  namespace: string;
  resources: string[];
  createPatch(object: Json): Json[];
}

/** Registers a mutating webhook for creates and updates in one namespace, until the test ends. */
export function registerMutatingWebhook(sandbox: Sandbox, options: WebhookOptions): Promise<void> {
  const { name, namespace, resources, createPatch } = options;
  return registerWebhook(sandbox, {
    kind: "MutatingWebhookConfiguration",
    name,
    resources,
    namespaceLabels: { [NAME_LABEL]: namespace },
    respond: (object) => ({ allowed: true, patchType: "JSONPatch", patch: btoa(JSON.stringify(createPatch(object))) }),
  });
}

/** Adds the workload priority `default`, and `queueLabels`, where they are missing, as Kueue's webhook does. */
export function registerKueueWebhook(sandbox: Sandbox, namespace: string, queueLabels = {}): Promise<void> {
  return registerMutatingWebhook(sandbox, {
    name: "kueue-mutating-webhook-configuration",
    namespace,
    resources: ["pods", "jobs", "deployments", "statefulsets"],
    createPatch({ metadata }) {
      const value = { ...queueLabels, [WORKLOAD_PRIORITY_LABEL]: "default", ...metadata.labels };
      return [{ op: "add", path: "/metadata/labels", value }];
    },
  });
}
