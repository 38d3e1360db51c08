import type { ClassKind } from "../kinds/kind.ts";
import type { PolicyStore } from "../policy-store.ts";
import type { NamespaceStatus, Resolution } from "../resolve/resolution.ts";
import { getNamespaceStatus, resolveNamespace } from "../resolve/resolve.ts";
import type { TenantEntry } from "../resources/tenant.ts";
import type { ClassRequest } from "./result.ts";

/** The inputs of an evaluation, other than the object. */
export interface EvaluationContext {
  readonly policy: PolicyStore;
  readonly tenant: TenantEntry | undefined;
  readonly now: number;
  readonly observe: boolean;
  readonly contact: string | undefined;
  resolve(kind: ClassKind): Resolution;
}

/** The reason that a namespace has no evaluation context. */
export interface UngovernedNamespace {
  readonly absent: "namespace" | Exclude<NamespaceStatus, "governed">;
  readonly namespace: string;
  /** The value of its tenant label. */
  readonly tenantName: string | null;
  readonly observe: boolean;
  readonly contact: string | undefined;
}

export function createEvaluationContext(
  policy: PolicyStore,
  { namespace: name, contact, now = Date.now() }: Pick<ClassRequest, "namespace" | "contact" | "now">,
  observe: boolean,
): EvaluationContext | UngovernedNamespace {
  const namespace = policy.getNamespace(name);
  if (namespace === undefined) return { absent: "namespace", namespace: name, tenantName: null, observe, contact };
  const status = getNamespaceStatus(policy, namespace, now);
  if (status !== "governed") return { absent: status, namespace: name, tenantName: namespace.tenant, observe, contact };
  const tenant = namespace.tenant === null ? undefined : policy.getTenant(namespace.tenant);
  return { policy, tenant, now, observe, contact, resolve: (kind) => resolveNamespace(policy, namespace, kind, now) };
}
