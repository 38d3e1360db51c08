// An Ingress names its IngressClass in spec.ingressClassName or in the older annotation, and an update can make the
// two contradict each other. One with no class is denied, since any controller may then serve it.
import { type ClassKind, compareNewestFirst, createClassField } from "./kind.ts";

export const ingress: ClassKind = {
  group: "networking.k8s.io",
  versions: ["v1"],
  resource: "ingressclasses",
  kind: "IngressClass",
  key: "ingressClasses",
  tenantPaths: [["ingressOptions", "allowedClasses"], ["ingressClasses"]],
  usedBy: [{ group: "networking.k8s.io", versions: ["v1"], resource: "ingresses", kind: "Ingress" }],
  classFields: [
    createClassField(["spec", "ingressClassName"], { mutable: true }),
    createClassField(["metadata", "annotations", "kubernetes.io/ingress.class"], { mutable: true, emptyIsName: true }),
  ],
  withoutClass: "refused",
  defaultedOn: ["create", "clear", "resend"],
  limits: [],
  defaultAnnotations: ["ingressclass.kubernetes.io/is-default-class"],
  injectionOrder: compareNewestFirst,
};
