import { type Json, type Replica, type Sandbox, sendHttpRequest, waitUntil } from "@classgate/sandbox";

/** Returns the entry for `resource` and `name` in the policy cache of an admission `replica`, or undefined. */
export async function getCacheEntry(replica: Replica, resource: string, name: string): Promise<Json> {
  const { status, text } = await sendHttpRequest(`${replica.healthUrl}/policy/${resource}/${encodeURIComponent(name)}`);
  if (status === 404) return undefined;
  if (status !== 200) throw new Error(`${replica.name} returned HTTP ${status}: ${text}`);
  return JSON.parse(text);
}

/** Waits until the entry satisfies `predicate` in every running admission replica. By default, until it exists. */
export async function waitForCacheSync(
  sandbox: Sandbox,
  resource: string,
  name: string,
  predicate: (entry: Json) => boolean = (entry) => entry !== undefined,
): Promise<void> {
  for (const replica of sandbox.listReplicas("admission").filter(({ running }) => running)) {
    await waitUntil(async () => predicate(await getCacheEntry(replica, resource, name)), {
      what: `${resource}/${name} in the policy cache of ${replica.name}`,
      interval: 25,
    });
  }
}
