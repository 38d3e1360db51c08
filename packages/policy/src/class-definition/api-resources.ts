// Which resources a ClassDefinition may name.
import { createFieldError, type FieldError } from "../fields/error.ts";
import { validateDnsLabel, validateDnsSubdomain } from "../fields/names.ts";
import type { GroupResource } from "../governed.ts";
import type { Path } from "../json.ts";

/** Kubernetes' own cluster-scoped resources, by group. Only discovery knows the scope of any other. */
const CLUSTER_SCOPED: readonly (readonly [group: string, resource: RegExp])[] = [
  ["", /^(namespaces|nodes|persistentvolumes|componentstatuses)$/],
  ["admissionregistration.k8s.io", /./],
  ["apiextensions.k8s.io", /./],
  ["apiregistration.k8s.io", /./],
  ["capsule.clastix.io", /^tenants$/],
  ["certificates.k8s.io", /^(certificatesigningrequests|clustertrustbundles)$/],
  ["flowcontrol.apiserver.k8s.io", /./],
  ["gateway.networking.k8s.io", /^gatewayclasses$/],
  ["networking.k8s.io", /^(ingressclasses|ipaddresses|servicecidrs)$/],
  ["node.k8s.io", /./],
  ["rbac.authorization.k8s.io", /^cluster/],
  ["resource.k8s.io", /^(deviceclasses|devicetaintrules|resourceslices)$/],
  ["scheduling.k8s.io", /^priorityclasses$/],
  ["storage.k8s.io", /^(?!csistoragecapacities$)/],
];

/** These hold credentials, or the control plane or Classgate depends on writing them. */
const PROTECTED: readonly (readonly [group: RegExp, resource: RegExp, description: string])[] = [
  [/^$/, /^secrets$/, "Secrets"],
  [/^coordination\.k8s\.io$/, /./, "Leases"],
  [/^(events\.k8s\.io)?$/, /^events$/, "Events"],
  [/^/, /(access|rules|subject|token)reviews$/, "review resources"],
  [/^classgate\.dev$/, /./, "Classgate's own resources"],
];

/** Returns the errors in `api`, a referrer or a class resource whose field is at `path`. */
export function validateApiResource({ group, resource }: GroupResource, path: Path): FieldError[] {
  const validateName = (field: string, name: string, validate: typeof validateDnsLabel): FieldError[] =>
    name.includes("*")
      ? [createFieldError("FieldValueForbidden", [...path, field], "must not contain a wildcard", name)]
      : validate(name, [...path, field]);
  const errors = [
    ...(group === "" ? [] : validateName("group", group, validateDnsSubdomain)),
    ...validateName("resource", resource, validateDnsLabel),
  ];
  if (errors.length > 0) return errors;
  const description = PROTECTED.find(([groups, resources]) => groups.test(group) && resources.test(resource))?.[2];
  return description ? [createFieldError("FieldValueForbidden", path, `a definition cannot name ${description}`)] : [];
}

export function isKnownClusterScoped({ group, resource }: GroupResource): boolean {
  return CLUSTER_SCOPED.some(([knownGroup, resources]) => knownGroup === group && resources.test(resource));
}

export function createScopeError(api: GroupResource, path: Path, isNamespaced: boolean): FieldError {
  const detail = isNamespaced
    ? "is namespaced, and classes must be cluster-scoped"
    : "is cluster-scoped, and rules apply only to objects in a namespace";
  return createFieldError("FieldValueForbidden", path, `${formatGroupResource(api)} ${detail}`);
}

/** Returns `api` as kubectl names it: `pods`, `certificates.cert-manager.io`. */
export function formatGroupResource({ group, resource }: GroupResource): string {
  return group === "" ? resource : `${resource}.${group}`;
}
