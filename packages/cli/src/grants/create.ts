import { json } from "node:stream/consumers";
import { getCollectionPath, hasStatus, type KubeClient } from "@classgate/kube";
import { classGrants } from "@classgate/policy";
import { withCluster } from "../cluster/cluster.ts";
import type { ClusterFlags } from "../flags.ts";
import { type DataFormat, printData, printLines, printWarning } from "../terminal/print.ts";
import { CREATED_BY_ANNOTATION, readUsername } from "./author.ts";
import { buildGrant, type GrantManifest, type GrantSpecFlags } from "./build.ts";

export interface GrantFlags extends GrantSpecFlags, ClusterFlags {
  dryRun: boolean;
  output: "text" | DataFormat;
}

export async function main(name: string, flags: GrantFlags): Promise<void> {
  const manifest = buildGrant(name, flags, Date.now());
  const grant = flags.dryRun ? manifest : await withCluster(flags, (client) => createGrant(client, manifest));
  const { expires } = manifest.spec;
  const expiry = expires === undefined ? "with no expiry" : `until ${expires}`;
  if (flags.output === "text") printLines([`ClassGrant/${name} created, ${expiry}${flags.dryRun ? " (dry run)" : ""}`]);
  else printData(grant, flags.output);
}

/** Returns the stored object, and prints the API server's warnings. */
async function createGrant(client: KubeClient, manifest: GrantManifest): Promise<unknown> {
  const username = await readUsername(client);
  const metadata = { ...manifest.metadata, ...(username && { annotations: { [CREATED_BY_ANNOTATION]: username } }) };
  const options = { body: { ...manifest, metadata }, query: { fieldManager: "classgate" } };
  const response = await client.open("POST", getCollectionPath(classGrants, "v1alpha1"), options).catch((error) => {
    if (!hasStatus(error, 404)) throw error;
    throw new Error(`${client.server} has no ClassGrant API: install Classgate first`);
  });
  for (const header of response.headersDistinct.warning ?? [])
    printWarning(header.replace(/^299 - "(.*)"$/, "$1").replace(/\\(.)/g, "$1"));
  return json(response);
}
