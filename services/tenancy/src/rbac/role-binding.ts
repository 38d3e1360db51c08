import { isDeepStrictEqual } from "node:util";
import {
  type Collection,
  getCollectionPath,
  hasStatus,
  ignoreStatus,
  type KubeClient,
  type KubeObject,
  type k8s,
} from "@classgate/kube";
import type { RbacSubject } from "./role-assignments.ts";

const GROUP = "rbac.authorization.k8s.io";
const MANAGED_BY_LABEL = "app.kubernetes.io/managed-by";
const PREFIX = "classgate-owners-";

export const managedBindings: Collection = {
  group: GROUP,
  versions: ["v1"],
  resource: "rolebindings",
  labelSelector: `${MANAGED_BY_LABEL}=classgate`,
};

export type RoleBinding = KubeObject<k8s.V1RoleBinding>;

export interface Binding {
  /** Null if it refers to a Role, as none of Classgate's does. */
  readonly role: string | null;
  readonly subjects: readonly RbacSubject[];
  /** Whether it was deleted, and only a finalizer keeps it. */
  readonly terminating?: boolean;
}

export function getBindingName(role: string): string {
  return PREFIX + role;
}

/** An owner's own binding may carry the label too, if they started from a copy of one of these. */
export function isManagedName(name: string): boolean {
  return name.startsWith(PREFIX);
}

export function toBinding({ metadata, roleRef, subjects = [] }: RoleBinding): Binding {
  const role = roleRef.kind === "ClusterRole" ? roleRef.name : null;
  return { role, subjects, terminating: metadata.deletionTimestamp !== undefined };
}

export type BindingOperation = "create" | "patch" | "delete" | "replace";

/** Returns the operation that turns `stored` into `desired`, or undefined if none is needed. */
export function planOperation(desired: Binding | undefined, stored: Binding | undefined): BindingOperation | undefined {
  if (!stored) return desired && "create";
  if (stored.role === desired?.role) return isDeepStrictEqual(stored.subjects, desired.subjects) ? undefined : "patch";
  // A binding grants its role for as long as a finalizer holds it, so it is emptied.
  if (stored.terminating) return stored.subjects.length > 0 ? "patch" : undefined;
  // A binding's role cannot be changed.
  return desired ? "replace" : "delete";
}

export interface BindingChange {
  readonly namespace: string;
  readonly name: string;
  readonly desired: Binding | undefined;
  readonly stored: Binding | undefined;
}

export async function writeBinding(client: KubeClient, change: BindingChange, signal: AbortSignal): Promise<void> {
  const { namespace, name, desired, stored } = change;
  const collection = getCollectionPath({ ...managedBindings, namespace }, "v1");
  const path = `${collection}/${encodeURIComponent(name)}`;
  const labels = { [MANAGED_BY_LABEL]: "classgate" };

  const patch = (current: Binding | undefined): Promise<unknown> => {
    const body = {
      metadata: { labels },
      subjects: desired && current?.role === desired.role ? desired.subjects : null,
    };
    return client.call("PATCH", path, { body, contentType: "application/merge-patch+json", signal });
  };
  const create = (): Promise<unknown> => {
    const roleRef = { apiGroup: GROUP, kind: "ClusterRole", name: desired?.role };
    const body = { metadata: { name, labels }, roleRef, subjects: desired?.subjects };
    return client.call("POST", collection, { body, signal });
  };
  const remove = (): Promise<unknown> => client.call("DELETE", path, { signal }).catch(ignoreStatus(404));

  const operation = planOperation(desired, stored);
  if (operation === "patch") await patch(stored);
  if (operation === "delete" || operation === "replace") await remove();
  if (operation !== "create" && operation !== "replace") return;
  await create().catch(async (err) => {
    if (!hasStatus(err, 409)) throw err;
    // The cache is stale, or does not show this binding because its label was removed.
    const current = toBinding(await client.call<RoleBinding>("GET", path, { signal }));
    await (current.role === desired?.role || current.terminating ? patch(current) : remove().then(create));
  });
}
