import { text } from "node:stream/consumers";
import { ApiError, getCollectionPath, type KubeClient } from "@classgate/kube";
import type { ApiResource } from "@classgate/policy";
import { formatApiVersion } from "@classgate/policy";

export interface DryRunResult {
  /** `refused` and `unreachable` refer to Classgate's webhooks. `other`: another component rejected the request first. */
  outcome: "admitted" | "refused" | "unreachable" | "other";
  status: number;
  /** The API server's error, or for an admitted object its warnings. */
  detail: string;
}

/** Sends a dry-run create of `object` in `namespace`, and returns the API server's result. */
export async function sendDryRun(
  client: KubeClient,
  api: ApiResource,
  object: object,
  namespace?: string,
): Promise<DryRunResult> {
  for (const version of api.versions) {
    const body = { apiVersion: formatApiVersion(api.group, version), ...object };
    const path = getCollectionPath({ ...api, namespace }, version);
    try {
      const response = await client.open("POST", path, { body, query: { dryRun: "All" } });
      await text(response);
      return { outcome: "admitted", status: response.statusCode ?? 0, detail: response.headers.warning ?? "" };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // A namespace that does not exist is a 404 too.
      if (error.status !== 404 || error.message.includes('namespaces "'))
        return { outcome: classifyError(error.message), status: error.status, detail: error.message };
    }
  }
  return { outcome: "other", status: 404, detail: `the cluster has no ${api.kind} API` };
}

function classifyError(message: string): DryRunResult["outcome"] {
  if (/failed calling webhook "[\w.-]+\.classgate\.dev"/.test(message)) return "unreachable";
  return /admission webhook "[\w.-]+\.classgate\.dev" denied/.test(message) ? "refused" : "other";
}
