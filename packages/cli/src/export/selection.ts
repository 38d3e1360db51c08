import type { KubeClient, KubeObject } from "@classgate/kube";
import {
  asObject,
  classDefinitions,
  classGrants,
  getCustomClassResource,
  isValidGrant,
  matchesGrantScope,
  namespaces,
  policyResources,
  quote,
  tenants,
  toEntry,
  type WatchedResource,
} from "@classgate/policy";
import { getObject, listObjects } from "../cluster/cluster.ts";
import { listCustomClasses } from "../cluster/custom-classes.ts";
import { printWarning } from "../terminal/print.ts";

export interface ExportSelection {
  all?: boolean;
  tenant?: readonly string[];
  namespace?: readonly string[];
}

type ObjectGroup = [WatchedResource, KubeObject[]];

interface SelectedScope {
  tenants: KubeObject[];
  namespaces: KubeObject[];
}

/** Returns a snapshot's objects by resource. Includes every ClassPolicy, since a manifest can relabel a namespace. */
export async function readSelectedObjects(
  client: KubeClient,
  selection: ExportSelection,
  tenantLabel: string,
): Promise<ObjectGroup[]> {
  const scope = selection.all ? undefined : await readSelectedScope(client, selection, tenantLabel);
  const readResource = async (api: WatchedResource): Promise<KubeObject[]> => {
    if (scope && api === tenants) return scope.tenants;
    if (scope && api === namespaces) return scope.namespaces;
    const objects = await listObjects(client, api);
    return scope && api === classGrants ? objects.flatMap((grant) => narrowGrant(grant, scope, tenantLabel)) : objects;
  };
  const groups = await Promise.all(
    policyResources.map(async (api): Promise<ObjectGroup> => [api, await readResource(api)]),
  );
  const classResources = (new Map(groups).get(classDefinitions) ?? []).flatMap(
    (object) => getCustomClassResource(toEntry(classDefinitions.resource, object, tenantLabel)) ?? [],
  );
  const customGroups = classResources.map(
    async (api): Promise<ObjectGroup> => [api, await listCustomClasses(client, api)],
  );
  return [...groups, ...(await Promise.all(customGroups))];
}

async function readSelectedScope(
  client: KubeClient,
  selection: ExportSelection,
  tenantLabel: string,
): Promise<SelectedScope> {
  const getRequiredObject = async (api: WatchedResource, name: string): Promise<KubeObject> => {
    const object = await getObject(client, api, name);
    if (object === undefined) throw new Error(`${api.kind} ${quote(name)} does not exist in ${client.server}`);
    return object;
  };
  const scope: SelectedScope = { tenants: [], namespaces: [] };
  for (const name of selection.tenant ?? []) {
    scope.tenants.push(await getRequiredObject(tenants, name));
    const labelled = await listObjects(client, namespaces, `${tenantLabel}=${name}`);
    if (labelled.length === 0) printWarning(`no namespace has the label ${tenantLabel}=${name}`);
    scope.namespaces = scope.namespaces.concat(labelled);
  }
  for (const name of selection.namespace ?? []) {
    const namespace = await getRequiredObject(namespaces, name);
    const tenant = await getObject(client, tenants, namespace.metadata.labels?.[tenantLabel] ?? "");
    scope.namespaces.push(namespace);
    if (tenant) scope.tenants.push(tenant);
  }
  return { tenants: dedupeByName(scope.tenants), namespaces: dedupeByName(scope.namespaces) };
}

function dedupeByName(objects: readonly KubeObject[]): KubeObject[] {
  return [...new Map(objects.map((object) => [object.metadata.name, object])).values()];
}

/** Returns the grant `object` with only the names in `scope`, or an empty list if it grants nothing to `scope`. */
function narrowGrant(object: KubeObject, scope: SelectedScope, tenantLabel: string): KubeObject[] {
  const grant = toEntry("classgrants", object, tenantLabel);
  const lists = (["tenants", "namespaces"] as const).flatMap((field) => {
    const selectedNames = grant[field]?.filter((name) => scope[field].some(({ metadata }) => metadata.name === name));
    return selectedNames ? [[field, selectedNames] as const] : [];
  });
  const isSelected = (namespace: KubeObject): boolean =>
    matchesGrantScope(grant, toEntry("namespaces", namespace, tenantLabel));
  if (grant.namespaceSelector && !scope.namespaces.some(isSelected)) return [];
  if (!isValidGrant(grant) || lists.some(([, names]) => names.length === 0)) return [];
  const spec = { ...asObject(asObject(object).spec), ...Object.fromEntries(lists) };
  return [{ ...object, ...{ spec } }];
}
