import { type LabelRequirement, NAME_LABEL } from "@classgate/policy";

/** Kubernetes' own namespaces, and those that GKE manages, such as gke-managed-cim and gke-gmp-system. */
const PLATFORM_NAMESPACE = /^(kube|gke|gmp)-/;

/**
 * True if `term`, in a namespaceSelector, only excludes platform namespaces or `excludedNamespaces` by name. GKE
 * Autopilot adds such a term to webhooks on every write, and has no opt-out. No namespace can change its name label,
 * so the term cannot exempt any other namespace.
 */
export function isPlatformTerm(
  { key, operator, values = [] }: LabelRequirement,
  excludedNamespaces: readonly string[],
): boolean {
  return (
    key === NAME_LABEL &&
    operator === "NotIn" &&
    values.every((name) => PLATFORM_NAMESPACE.test(name) || excludedNamespaces.includes(name))
  );
}
