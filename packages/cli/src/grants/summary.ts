// Summarizes each ClassGrant: where it applies, what it allows, and which workloads need it.
import type { KubeObject } from "@classgate/kube";
import {
  type ClassGrantEntry,
  evaluateManifest,
  formatTime,
  isValidGrant,
  type LabelSelector,
  listGrantedNamespaces,
  type PolicyStore,
} from "@classgate/policy";
import type { ScannedObject } from "@classgate/scanner";
import { getGrantAuthor } from "./author.ts";

interface GrantedWorkload {
  namespace: string;
  kind: string;
  name: string;
}

export interface GrantSummary
  extends Pick<ClassGrantEntry, "name" | "namespaces" | "tenants" | "serviceAccounts" | "reason">,
    ReturnType<typeof getGrantAuthor> {
  state: "active" | "expired" | "invalid";
  namespaceSelector?: LabelSelector;
  /** The number of existing namespaces that it covers. */
  namespaceCount: number;
  /** By kind, such as PriorityClass. A kind whose ClassDefinition is missing has its stored key. */
  classes: Record<string, readonly string[] | undefined>;
  expires: string | null;
  created: string | null;
  /** The workloads that pass only because of it or, once it has expired, that it no longer covers. */
  workloads: GrantedWorkload[];
}

/** Returns the workloads among `objects` by the name of the grant that they need. */
export async function findGrantedWorkloads(
  policy: PolicyStore,
  objects: AsyncIterable<ScannedObject>,
  now: number,
): Promise<Map<string, Map<string, GrantedWorkload>>> {
  const workloadsByGrant = new Map<string, Map<string, GrantedWorkload>>();
  for await (const scanned of objects) {
    const workload = { namespace: scanned.namespace, kind: scanned.workload.kind, name: scanned.workload.name };
    for (const { grant, expiredGrant } of evaluateManifest(policy, { ...scanned, now }).findings) {
      const name = grant?.name ?? expiredGrant;
      if (name !== undefined) workloadsByGrant.getOrInsert(name, new Map()).set(JSON.stringify(workload), workload);
    }
  }
  return workloadsByGrant;
}

export function summarizeGrant(
  policy: PolicyStore,
  grant: ClassGrantEntry,
  { object, workloads, now }: { object: KubeObject; workloads: GrantedWorkload[]; now: number },
): GrantSummary {
  const { name, namespaces, tenants, namespaceSelector, serviceAccounts, classes, expires, reason } = grant;
  const validState = expires !== undefined && expires <= now ? "expired" : "active";
  return {
    name,
    state: isValidGrant(grant) ? validState : "invalid",
    ...(namespaces && { namespaces }),
    ...(tenants && { tenants }),
    ...(namespaceSelector && { namespaceSelector }),
    ...(serviceAccounts && { serviceAccounts }),
    namespaceCount: listGrantedNamespaces(policy, grant).length,
    classes: Object.fromEntries(
      Object.entries(classes).map(([resource, names]) => [policy.findClassKind(resource)?.kind ?? resource, names]),
    ),
    expires: expires === undefined ? null : formatTime(expires),
    reason,
    created: object.metadata.creationTimestamp ?? null,
    ...getGrantAuthor(object),
    workloads,
  };
}
