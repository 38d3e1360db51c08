// A Service that is or becomes a LoadBalancer names its implementation in spec.loadBalancerClass. That is only a name:
// there is no resource behind it. With none it gets the cloud provider's own, which a block allows as "".
// A load balancer controller becomes the cluster default through a mutating webhook, which may run before Classgate's.
import { validateQualifiedName } from "../fields/names.ts";
import { defineApiResource } from "./api-resources.ts";
import { type ClassKind, createClassField } from "./kind.ts";

export const loadBalancer: ClassKind = {
  group: "",
  versions: [],
  resource: "loadbalancerclasses",
  kind: "LoadBalancerClass",
  key: "loadBalancerClasses",
  nameOnly: true,
  validateName: validateQualifiedName,
  tenantPaths: [["loadBalancerClasses"]],
  usedBy: [defineApiResource("", "v1", "Service")],
  classFields: [createClassField(["spec", "loadBalancerClass"], { mutable: true })],
  enabledBy: [{ path: ["spec", "type"], equals: "LoadBalancer" }],
  withoutClass: "asEmpty",
  defaultedOn: ["create", "enable", "resend"],
  replacesUnowned: true,
  limits: [],
};
