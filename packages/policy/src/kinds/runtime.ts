// A Pod names its RuntimeClass in spec.runtimeClassName, or runs on the node's default handler. A default sets only
// the name: the API server adds the class's overhead and scheduling after the webhooks.

import { pods } from "./api-resources.ts";
import { type ClassKind, createClassField } from "./kind.ts";

export const runtime: ClassKind = {
  group: "node.k8s.io",
  versions: ["v1"],
  resource: "runtimeclasses",
  kind: "RuntimeClass",
  key: "runtimeClasses",
  tenantPaths: [["runtimeClasses"]],
  usedBy: [pods],
  classFields: [createClassField(["spec", "runtimeClassName"])],
  withoutClass: "admitted",
  defaultedOn: ["create"],
  limits: [],
};
