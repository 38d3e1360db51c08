// The fields of Capsule's Tenant, in any of its versions, that Classgate does not enforce.
import { createFieldError, type FieldError } from "../fields/error.ts";
import { EACH_ITEM, isObject, MALFORMED, visitValuesAt } from "../json.ts";
import { omitNamespaceLabels } from "./namespace-labels.ts";

export const UNENFORCED_SPEC_FIELDS: readonly string[] = [
  "additionalRoleBindings",
  "containerRegistries",
  "cordoned",
  "data",
  "externalServiceIPs",
  "imagePullPolicies",
  "ingressHostnames",
  "limitRanges",
  "namespaceOptions",
  "namespaceQuota",
  "namespacesMetadata",
  "networkPolicies",
  "nodeSelector",
  "permissions",
  "podOptions",
  "preventDeletion",
  "resourceQuotas",
  "rules",
  "serviceOptions",
  "servicesMetadata",
];
export const UNENFORCED_INGRESS_FIELDS: readonly string[] = [
  "allowWildcardHostnames",
  "allowedHostnames",
  "hostnameCollisionScope",
];
export const UNENFORCED_OWNER_FIELDS: readonly string[] = ["annotations", "labels", "proxySettings"];

/** The defaults that Capsule's CRD and Go client set, by the last key of the field's path. */
const CAPSULE_DEFAULTS: Readonly<Record<string, unknown>> = {
  allowOwnerPromotion: true,
  allowWildcardHostnames: false,
  cordoned: false,
  externalName: true,
  hostnameCollisionScope: "Disabled",
  loadBalancer: true,
  managedMetadataOnly: false,
  nodePort: true,
  preventDeletion: false,
  scope: "Tenant",
};

// None of Capsule's empty structures is deeper.
const MAX_EMPTY_VALUE_DEPTH = 4;
// An entry of these maps has an effect even if its value is "".
const STRING_MAPS = /^(nodeSelector|labels|annotations|additionalLabels|additionalAnnotations)$/;

function isEmptyOrDefault(key: string, value: unknown, depth: number): boolean {
  if (value === null || value === undefined || value === "") return true;
  if (Array.isArray(value)) return value.length === 0;
  if (!isObject(value)) return value === CAPSULE_DEFAULTS[key];
  const entries = Object.entries(value);
  if (depth === MAX_EMPTY_VALUE_DEPTH || STRING_MAPS.test(key)) return entries.length === 0;
  return entries.every(([childKey, child]) => isEmptyOrDefault(childKey, child, depth + 1));
}

/** Returns an error for each unenforced field of `tenant` with a non-default value, which would appear to be enforced. */
export function getUnenforcedFieldErrors(tenant: unknown): FieldError[] {
  const patterns = [
    ...UNENFORCED_SPEC_FIELDS.map((key) => ["spec", key]),
    ...UNENFORCED_INGRESS_FIELDS.map((key) => ["spec", "ingressOptions", key]),
    ...UNENFORCED_OWNER_FIELDS.flatMap((key) => [
      ["spec", "owner", key],
      ["spec", "owners", EACH_ITEM, key],
    ]),
  ];
  const errors: FieldError[] = [];
  const unenforced = omitNamespaceLabels(tenant);
  for (const pattern of patterns) {
    visitValuesAt(unenforced, pattern, (value, path) => {
      if (value === MALFORMED || isEmptyOrDefault(String(path.at(-1)), value, 0)) return;
      const advice = path.at(-1) === "resourceQuotas" ? "limit classes with a ClassQuota instead" : "remove it";
      const detail = `Classgate does not enforce this Capsule field: ${advice}, or run Classgate beside Capsule`;
      errors.push(createFieldError("FieldValueForbidden", path, detail));
    });
  }
  return errors;
}

export function omitUnenforcedFields(spec: unknown): unknown {
  if (!isObject(spec)) return spec;
  return Object.fromEntries(Object.entries(spec).filter(([key]) => !UNENFORCED_SPEC_FIELDS.includes(key)));
}
