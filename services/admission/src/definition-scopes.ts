import { discoverResource, type KubeClient } from "@classgate/kube";
import {
  type FieldError,
  formatGroupResource,
  getScopeErrors,
  listDefinitionResources,
  parseClassDefinition,
} from "@classgate/policy";

const DISCOVERY_TIMEOUT_MS = 2000;

/**
 * Returns an error for each resource of the valid ClassDefinition `object` that has the wrong scope. A resource that
 * cannot be discovered passes: its CRD may come later, and its webhook rule matches only namespaced objects.
 */
export async function discoverScopeErrors(client: KubeClient, object: unknown): Promise<FieldError[]> {
  const { spec } = parseClassDefinition(object);
  const signal = AbortSignal.timeout(DISCOVERY_TIMEOUT_MS);
  const scopes = await Promise.all(
    listDefinitionResources(spec).map(async (api) => {
      const discovered = await discoverResource(client, api, signal).catch(() => undefined);
      return [formatGroupResource(api), discovered?.namespaced] as const;
    }),
  );
  const byName = new Map(scopes);
  return getScopeErrors(spec, (api) => byName.get(formatGroupResource(api)));
}
