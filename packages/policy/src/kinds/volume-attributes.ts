// A claim names a VolumeAttributesClass in spec.volumeAttributesClassName, and can change it at any time. With none, or
// with "", its volume keeps what the StorageClass gave it. A claim binds only to a volume with the same class, and only
// the class's own CSI driver can provision one, so any other claim would stay Pending with a default.

import { persistentVolumeClaims } from "./api-resources.ts";
import { type ClassKind, createClassField } from "./kind.ts";
import { storage } from "./storage.ts";

const CLASS_NAME = ["spec", "volumeAttributesClassName"];

export const volumeAttributes: ClassKind = {
  group: "storage.k8s.io",
  versions: ["v1", "v1beta1", "v1alpha1"],
  resource: "volumeattributesclasses",
  kind: "VolumeAttributesClass",
  key: "volumeAttributesClasses",
  tenantPaths: [["volumeAttributesClasses"]],
  usedBy: [persistentVolumeClaims],
  classFields: [createClassField(CLASS_NAME, { mutable: true })],
  withoutClass: "admitted",
  defaultedOn: ["create", "resend"],
  defaultUnless: [
    { path: CLASS_NAME, equals: "" },
    { path: ["spec", "volumeName"], nonEmpty: true },
    { path: ["spec", "selector"] },
  ],
  defaultMatches: { field: "driverName", otherKind: storage, otherField: "provisioner" },
  limits: [],
};
