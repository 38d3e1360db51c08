export const buildReleaseObject = (apiVersion, kind, name) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: "classgate" },
});

export const webhookConfigurations = ["Mutating", "Validating"].map((kind) =>
  buildReleaseObject("admissionregistration.k8s.io/v1", `${kind}WebhookConfiguration`, "classgate"),
);
