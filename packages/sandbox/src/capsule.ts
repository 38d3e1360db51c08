import type { Manifest } from "./api-client.ts";

const buildObjectSchema = (properties: object) => ({ type: "object", properties });
const buildOpenSchema = (properties: object = {}) => ({
  ...buildObjectSchema(properties),
  "x-kubernetes-preserve-unknown-fields": true,
});

/** Returns a stub of Capsule's Tenant CRD. Like the real one, it prunes the fields that only Classgate's blocks have. */
export function buildCapsuleCrd(): Manifest {
  const stringSchema = { type: "string" };
  const block = buildObjectSchema({
    allowed: { type: "array", items: stringSchema },
    allowedRegex: stringSchema,
    default: stringSchema,
    matchLabels: buildOpenSchema(),
    matchExpressions: { type: "array", items: buildOpenSchema() },
  });
  const spec = buildOpenSchema({
    priorityClasses: block,
    runtimeClasses: block,
    storageClasses: block,
    deviceClasses: block,
    ingressOptions: buildOpenSchema({ allowedClasses: block }),
    gatewayOptions: buildOpenSchema({ allowedClasses: block }),
  });
  const schema = { openAPIV3Schema: buildObjectSchema({ spec, status: buildOpenSchema() }) };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "tenants.capsule.clastix.io" },
    spec: {
      group: "capsule.clastix.io",
      scope: "Cluster",
      names: { kind: "Tenant", plural: "tenants", shortNames: ["tnt"] },
      versions: [{ name: "v1beta2", served: true, storage: true, subresources: { status: {} }, schema }],
    },
  };
}

/** Returns `tenant` as it is written beside Capsule: with its blocks in the annotation, where nothing is pruned. */
export function moveBlocksToAnnotation(tenant: Manifest): Manifest {
  const { owners, ...blocks } = tenant.spec;
  const annotations = { ...tenant.metadata.annotations, "classgate.dev/classes": JSON.stringify(blocks) };
  return { ...tenant, metadata: { ...tenant.metadata, annotations }, spec: { owners } };
}
