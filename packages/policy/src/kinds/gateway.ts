// A Gateway must name its GatewayClass in spec.gatewayClassName. The Gateway API has no cluster-wide default.
import { type ClassKind, createClassField } from "./kind.ts";

const api = { group: "gateway.networking.k8s.io", versions: ["v1", "v1beta1"] };

export const gateway: ClassKind = {
  ...api,
  resource: "gatewayclasses",
  kind: "GatewayClass",
  key: "gatewayClasses",
  tenantPaths: [["gatewayOptions", "allowedClasses"]],
  usedBy: [{ ...api, resource: "gateways", kind: "Gateway" }],
  classFields: [createClassField(["spec", "gatewayClassName"], { mutable: true })],
  withoutClass: "refused",
  defaultedOn: ["create", "clear"],
  limits: [],
};
