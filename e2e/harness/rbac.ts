import { type ApiClient, installManifests, type Manifest, waitUntil } from "./mod.ts";

/** Returns a ClusterRole with `rules` and its binding to the user or group `name`. Both have that name. */
export function buildBoundClusterRole(name: string, rules: object[], kind: "User" | "Group" = "User"): Manifest[] {
  const common = { apiVersion: "rbac.authorization.k8s.io/v1", metadata: { name } };
  return [
    { ...common, kind: "ClusterRole", rules },
    { ...common, kind: "ClusterRoleBinding", roleRef: { kind: "ClusterRole", name }, subjects: [{ kind, name }] },
  ];
}

export const readOnlyRules = [{ apiGroups: ["*"], resources: ["*"], verbs: ["get", "list"] }];

/** Lets all users edit namespaces, so that only the label guard can deny them, and "tenant-admin" update Tenants. */
export async function grantNamespaceEditing(api: ApiClient): Promise<void> {
  const tenants = { apiGroups: ["capsule.clastix.io"], resources: ["tenants"], verbs: ["update"] };
  const namespaces = {
    apiGroups: [""],
    resources: ["namespaces", "namespaces/status", "namespaces/finalize"],
    verbs: ["*"],
  };
  await installManifests(api, [
    ...buildBoundClusterRole("tenant-admin", [tenants]),
    ...buildBoundClusterRole("system:authenticated", [namespaces], "Group"),
  ]);
  await waitUntil(async () => (await api.as("bob").list("v1", "Namespace")).ok);
}
