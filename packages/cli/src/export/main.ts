import type { KubeObject } from "@classgate/kube";
import { asObject, getRelevantPart, ruleResources, type WatchedResource } from "@classgate/policy";
import { withCluster } from "../cluster/cluster.ts";
import { readInstallation } from "../cluster/webhooks.ts";
import type { ClusterFlags, InstallationFlags } from "../flags.ts";
import { type Installation, SETTINGS_ANNOTATION } from "../installation.ts";
import { type DataFormat, printData } from "../terminal/print.ts";
import { type ExportSelection, readSelectedObjects } from "./selection.ts";

export interface ExportFlags extends ClusterFlags, InstallationFlags, ExportSelection {
  output: DataFormat;
}

export async function main(flags: ExportFlags): Promise<void> {
  if (!flags.all && !flags.tenant && !flags.namespace) throw new Error("one of --tenant, -n or --all is required");
  const items = await withCluster(flags, async (client) => {
    const installation = await readInstallation(client, flags);
    const groups = await readSelectedObjects(client, flags, installation.tenantLabel);
    const selected = groups.flatMap(([row, objects]) => objects.map((object) => ({ row, object })));
    return selected.map(({ row, object }, index) => toSnapshotObject(row, object, installation, index === 0));
  });
  printData({ apiVersion: "v1", kind: "List", items }, flags.output);
}

/**
 * Keeps only the fields that evaluation reads. A snapshot goes into a team's repository, where owners' names and a StorageClass's
 * parameters do not belong, and it should change only when the policy does.
 */
function toSnapshotObject(
  row: WatchedResource,
  object: KubeObject,
  installation: Installation,
  isFirst: boolean,
): object {
  const { observe: _observe, enforcing: _enforcing, compact: _compact, ...settings } = installation;
  const part = getRelevantPart(row.resource, object, installation.tenantLabel);
  const { name, labels, annotations, creationTimestamp, closed } = asObject(part.metadata);
  const isRuleObject = ruleResources.some(({ resource }) => resource === row.resource);
  const settingsAnnotation = isRuleObject || isFirst ? { [SETTINGS_ANNOTATION]: JSON.stringify(settings) } : undefined;
  const metadata = {
    name,
    labels,
    annotations: settingsAnnotation ? { ...asObject(annotations), ...settingsAnnotation } : annotations,
    closed,
  };
  const identity = { apiVersion: object.apiVersion, kind: object.kind, metadata };
  const { owner: _owner, owners: _owners, ...spec } = asObject(part.spec);
  // A null spec is invalid and allows no class, unlike an empty one.
  if (isRuleObject) return { ...identity, spec: part.spec === null ? null : spec };
  const { value, globalDefault, preemptionPolicy } = part;
  const { extendedResourceName } = spec;
  return {
    ...identity,
    // Of several cluster defaults, or of DeviceClasses with one extended resource, the newest takes precedence.
    metadata: annotations || extendedResourceName ? { ...metadata, creationTimestamp } : metadata,
    value,
    globalDefault,
    preemptionPolicy,
    spec: extendedResourceName ? { extendedResourceName } : undefined,
  };
}
