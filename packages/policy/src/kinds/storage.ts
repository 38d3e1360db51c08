// A PersistentVolumeClaim names its StorageClass in spec.storageClassName or in the beta annotation, which takes
// precedence. "" requests a volume with no class and is evaluated as a name. A claim with no class is denied, since
// Kubernetes would assign it any cluster default that appears later.

import { persistentVolumeClaims } from "./api-resources.ts";
import { type ClassKind, compareNewestFirst, createClassField } from "./kind.ts";

export const storage: ClassKind = {
  group: "storage.k8s.io",
  versions: ["v1"],
  resource: "storageclasses",
  kind: "StorageClass",
  key: "storageClasses",
  tenantPaths: [["storageClasses"]],
  usedBy: [persistentVolumeClaims],
  classFields: [
    createClassField(["spec", "storageClassName"], { mutable: true, emptyIsName: true }),
    createClassField(["metadata", "annotations", "volume.beta.kubernetes.io/storage-class"], {
      mutable: true,
      emptyIsName: true,
    }),
  ],
  withoutClass: "refused",
  defaultedOn: ["create", "resend"],
  limits: [],
  defaultAnnotations: [
    "storageclass.kubernetes.io/is-default-class",
    "storageclass.beta.kubernetes.io/is-default-class",
  ],
  injectionOrder: compareNewestFirst,
};
