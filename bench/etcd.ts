// Populates a cluster by writing to its etcd, which is many times faster than writing through the API server.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { type Manifest, Metrics, type Sandbox, sendHttpRequest } from "../e2e/harness/mod.ts";

type Servers = Pick<Sandbox["controlPlane"], "etcd" | "apiServer">;

/** etcd's limit on the operations in one transaction. */
const MAX_TRANSACTION_OPERATIONS = 128;

/** Returns the plural resource name of `object`. */
export const getResource = ({ kind }: Manifest) => `${kind.toLowerCase().replace(/y$/, "ie").replace(/ss$/, "sse")}s`;

async function requestEtcd({ etcd }: Servers, path: string, body?: string): Promise<string> {
  const getFlag = (name: string) => etcd.command.find((word) => word.startsWith(`--${name}=`))?.split("=")[1] ?? "";
  const [ca, cert, key] = ["trusted-ca-file", "cert-file", "key-file"].map((name) => readFileSync(getFlag(name)));
  const options = { ca, cert, key, ...(body && { method: "POST", body }) };
  const { status, text } = await sendHttpRequest(getFlag("listen-client-urls") + path, options);
  if (status !== 200) throw new Error(`etcd request ${path} failed with HTTP ${status}: ${text}`);
  return text;
}

/** Returns the total size of the keys and values that etcd has stored since its start. */
export async function getStoredBytes(servers: Servers): Promise<number> {
  return new Metrics(await requestEtcd(servers, "/metrics")).getValue("etcd_debugging_mvcc_total_put_size_in_bytes");
}

/** Stores `objects` without validation or admission, and restarts the API server. `beforeStart` runs while it is down. */
export async function storeDirectly(
  servers: Servers,
  objects: Iterable<Manifest>,
  beforeStart?: () => Promise<void>,
): Promise<void> {
  const encode = (text: string) => Buffer.from(text).toString("base64");
  const success: object[] = [];
  const flush = () => requestEtcd(servers, "/v3/kv/txn", JSON.stringify({ success: success.splice(0) }));
  const creationTimestamp = new Date().toISOString().replace(/\.\d+/, "");

  await servers.apiServer.stop();
  for (const object of objects) {
    const { metadata, apiVersion } = object;
    const group = apiVersion.split("/").at(-2) ?? "";
    const isCustomResource = group.includes(".") && !group.endsWith(".k8s.io");
    const path = ["/registry", isCustomResource && group, getResource(object), metadata.namespace, metadata.name]
      .filter(Boolean)
      .join("/");
    const generated = { creationTimestamp, ...(isCustomResource && { generation: 1 }) };
    const value = JSON.stringify({ ...object, metadata: { ...generated, ...metadata, uid: randomUUID() } });
    if (success.push({ requestPut: { key: encode(path), value: encode(value) } }) === MAX_TRANSACTION_OPERATIONS)
      await flush();
  }
  await flush();
  await beforeStart?.();
  await servers.apiServer.start();
}
