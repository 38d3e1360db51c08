import { getErrorMessage, retry } from "@classgate/async";
import { getCollectionPath, hasStatus, type KubeClient, type KubeObject } from "@classgate/kube";
import { classDefinitions, quote } from "@classgate/policy";
import { printLines, printWarning } from "../terminal/print.ts";

const DEFINITION_ANNOTATION = "classgate.dev/definition";
const RBAC_API_VERSION = "rbac.authorization.k8s.io/v1";
const MAX_RETRY_DELAY_MS = 5000;

/** Applies the ClassDefinition of each ClusterRole in `roleNames`. Retries until its CRD and the webhook are ready. */
export async function applyDefinitions(client: KubeClient, roleNames: readonly string[]): Promise<void> {
  for (const roleName of roleNames) {
    const name = await retry(() => applyDefinition(client, roleName), {
      minTimeout: 250,
      maxTimeout: MAX_RETRY_DELAY_MS,
      shouldRetry({ error }) {
        // A conflict with the operator's own definition, or an invalid one, does not resolve itself.
        if (hasStatus(error, 400, 409, 422)) return false;
        printWarning(`applying the definition of ClusterRole ${quote(roleName)} failed: ${getErrorMessage(error)}`);
        return true;
      },
    }).catch((cause) => {
      throw new Error(`cannot apply the definition of ClusterRole ${quote(roleName)}: ${getErrorMessage(cause)}`);
    });
    printLines([`ClassDefinition ${quote(name)} applied`]);
  }
}

/** Returns the definition's name. It does not force conflicts, so fields that someone else set are never overwritten. */
async function applyDefinition(client: KubeClient, roleName: string): Promise<string> {
  const rolePath = `/apis/${RBAC_API_VERSION}/clusterroles/${encodeURIComponent(roleName)}`;
  const { uid, annotations } = (await client.call<KubeObject>("GET", rolePath)).metadata;
  const text = annotations?.[DEFINITION_ANNOTATION];
  if (text === undefined) throw new Error(`the role has no annotation ${DEFINITION_ANNOTATION}`);
  const definition: KubeObject = JSON.parse(text);
  const { name } = definition.metadata;
  const ownerReferences = [{ apiVersion: RBAC_API_VERSION, kind: "ClusterRole", name: roleName, uid }];
  await client.call("PATCH", `${getCollectionPath(classDefinitions, classDefinitions.versions[0] as string)}/${name}`, {
    query: { fieldManager: "classgate-chart" },
    contentType: "application/apply-patch+yaml",
    body: { ...definition, metadata: { ...definition.metadata, ownerReferences } },
  });
  return name;
}
