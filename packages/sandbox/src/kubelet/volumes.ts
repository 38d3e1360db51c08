import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type ApiClient, expectSuccess, type Json } from "../api-client.ts";
import { RELEASE_NAME } from "../chart.ts";
import type { Host } from "../host.ts";

/**
 * Writes a Secret or ConfigMap `volume` into `directory` of the sandbox, and throws if a required key is missing.
 * Any other volume is an empty directory.
 */
export async function projectVolume(
  { host, api }: { host: Host; api: ApiClient },
  volume: Json,
  directory: string,
  rewrite: (text: string) => string = (text) => text,
): Promise<void> {
  mkdirSync(join(host.dir, directory), { recursive: true });
  const source = volume?.secret ?? volume?.configMap;
  if (!source) return;
  const kind = volume.secret ? "Secret" : "ConfigMap";
  const name = source.secretName ?? source.name;
  const response = await api.get({ apiVersion: "v1", kind, metadata: { name, namespace: RELEASE_NAME } });
  if (source.optional && response.status === 404) return;
  const { data = {} } = await expectSuccess(response);
  for (const { key, path } of source.items ?? Object.keys(data).map((key) => ({ key, path: key }))) {
    if (data[key] === undefined && source.optional) continue;
    if (data[key] === undefined) throw new Error(`${kind} ${name} has no ${key}.`);
    host.write(join(directory, path), volume.secret ? Buffer.from(data[key], "base64") : rewrite(data[key]));
  }
}
