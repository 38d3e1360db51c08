// A ResourceClaim names a DeviceClass in each request, and in each alternative under firstAvailable. A
// ResourceClaimTemplate contains the same spec one level down. Every request has to name its class, so there is no default.
import { EACH_ITEM, getValueAt } from "../json.ts";
import { type ClassField, type ClassKind, createClassField } from "./kind.ts";

const api = { group: "resource.k8s.io", versions: ["v1", "v1beta2", "v1beta1", "v1alpha3"] };

/** Followed by the name of any DeviceClass, this is an extended resource that requests that class. */
export const DEVICE_RESOURCE_PREFIX = "deviceclass.resource.kubernetes.io/";

/** The maps of a pod whose keys can be extended resources. */
export const RESOURCE_LISTS: readonly (readonly string[])[] = ["containers", "initContainers"].flatMap((containers) =>
  ["limits", "requests"].map((list) => ["spec", containers, EACH_ITEM, "resources", list]),
);

function getRequestFields(...spec: string[]): [ClassField, ...ClassField[]] {
  const request = [...spec, "devices", "requests", EACH_ITEM];
  return [
    createClassField([...request, "exactly", "deviceClassName"]),
    createClassField([...request, "firstAvailable", EACH_ITEM, "deviceClassName"]),
    // Before v1beta2 there was no `exactly`.
    createClassField([...request, "deviceClassName"]),
  ];
}

export const device: ClassKind = {
  ...api,
  resource: "deviceclasses",
  kind: "DeviceClass",
  key: "deviceClasses",
  tenantPaths: [["deviceClasses"]],
  usedBy: [
    { ...api, resource: "resourceclaims", kind: "ResourceClaim" },
    { ...api, resource: "resourceclaimtemplates", kind: "ResourceClaimTemplate" },
  ],
  classFields: [...getRequestFields("spec"), ...getRequestFields("spec", "spec")],
  withoutClass: "admitted",
  defaultedOn: [],
  limits: [],
  getClassAttributes(object) {
    const extendedResource = getValueAt(object, ["spec", "extendedResourceName"]);
    return typeof extendedResource === "string" ? { extendedResource } : {};
  },
};
