import { hasStatus, type KubeClient, type KubeObject } from "@classgate/kube";
import { getDefinitionName, quote, type WatchedResource } from "@classgate/policy";
import { printWarning } from "../terminal/print.ts";
import { listObjects } from "./cluster.ts";

/** Returns the objects of the class resource of a ClassDefinition. Warns and returns none if RBAC forbids the list. */
export async function listCustomClasses(client: KubeClient, row: WatchedResource): Promise<KubeObject[]> {
  const api = { ...row, resource: row.apiResource ?? row.resource };
  try {
    return await listObjects(client, api);
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    warnForbiddenClasses(row.resource);
    return [];
  }
}

/** `resource` is the key of a custom kind in the policy. */
export function warnForbiddenClasses(resource: string): void {
  const name = quote(getDefinitionName(resource) ?? resource);
  printWarning(`no RBAC permission to list the classes of ClassDefinition ${name}, so they count as absent here`);
}
