import {
  type AdmissionResult,
  computeHexDigest,
  getDefinitionName,
  getNamespaceStatus,
  type NamespaceEntry,
  type PolicyStore,
  type Resolution,
  resolveNamespace,
  validate,
} from "@classgate/policy";
import type { ScannedObject } from "./scan.ts";

/** The fingerprint of a namespace in which nothing can violate a rule. */
export const UNRESTRICTED_FINGERPRINT = "";

/** Returns a fingerprint of the rules in `namespace` at `now`. Its objects' results change only if the fingerprint does. */
export function getNamespaceFingerprint(policy: PolicyStore, namespace: NamespaceEntry, now: number): string {
  if (getNamespaceStatus(policy, namespace, now) === "tenantMissing") return `no Tenant ${namespace.tenant}`;
  return policy.classKinds
    .map((kind) => resolveNamespace(policy, namespace, kind, now))
    .flatMap((resolution) => (resolution.governed ? getResolutionFingerprint(policy, resolution) : []))
    .join();
}

/** Returns the fingerprint of `resolution` and of its kind's definition, which determines the fields that are read. */
export function getResolutionFingerprint(policy: PolicyStore, { kind, fingerprint }: Resolution): string {
  const definition = policy.get("classdefinitions", getDefinitionName(kind.resource) ?? "");
  if (definition === undefined) return fingerprint;
  return computeHexDigest([fingerprint, definition.references, definition.clusterDefault]);
}

/** Returns the result for `item` as it is stored, without the defaults that it would get now. */
export function evaluateStoredObject(policy: PolicyStore, item: ScannedObject, now: number): AdmissionResult {
  const { group, resource, namespace, object, jobKinds } = item;
  return validate(
    policy,
    { operation: "CREATE", stored: true, group, resource, namespace, object, jobKinds, now },
    false,
  );
}
