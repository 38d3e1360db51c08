import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { getCacheEntry, type Manifest, pipeline, type Sandbox } from "../../e2e/harness/mod.ts";
import { readMemoryMib } from "../servers.ts";
import {
  formatQuantity,
  listRunningReplicas,
  type Measurement,
  measureColdStart,
  type ScaleContext,
} from "./measure.ts";
import { type ClusterSize, generateObjects, getNamespaceName } from "./population.ts";

/**
 * Cold-starts the pipeline at one and at ten times the size. Populating a real API server with ten times the
 * objects would take most of the run, so for both sizes the watchers list from a mock API server.
 */
export async function measureTenfoldSize({ sandbox, size }: ScaleContext): Promise<Measurement[]> {
  const { namespaces, tenants, classes } = size;
  const small = await startWithMockApiServer(sandbox, size);
  const large = await startWithMockApiServer(sandbox, {
    namespaces: namespaces * 10,
    tenants: tenants * 10,
    classes: classes * 10,
  });
  return small.map(({ label, value, unit }, index) => {
    const largeValue = large[index]?.value ?? Number.NaN;
    const measured = `${formatQuantity(value, unit)}, then ${formatQuantity(largeValue, unit)}`;
    return { label: `At ten times the size: ${label}`, measured, target: "10 times", met: largeValue <= 10 * value };
  });
}

async function startWithMockApiServer(sandbox: Sandbox, size: ClusterSize) {
  const { env } = sandbox.getReplica("admission");
  const [cert, key] = await Promise.all(
    [env.CLASSGATE_TLS_CERT_FILE, env.CLASSGATE_TLS_KEY_FILE].map((file) => readFile(file ?? "")),
  );
  const objects: Record<string, Manifest[]> = generateObjects(size);
  const server = createServer({ cert, key }, (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "https://localhost");
    const items = objects[pathname.split("/").at(-1) ?? ""];
    response.writeHead(items ? 200 : 404, { "content-type": "application/json" });
    if (!items) return void response.end("{}");
    if (searchParams.has("watch")) {
      const timer = setTimeout(() => response.end(), Number(searchParams.get("timeoutSeconds")) * 1000);
      return response.on("close", () => clearTimeout(timer)).flushHeaders();
    }
    const from = Number(searchParams.get("continue"));
    const to = from + (Number(searchParams.get("limit")) || items.length);
    const metadata = { resourceVersion: "1", ...(to < items.length && { continue: String(to) }) };
    response.end(JSON.stringify({ metadata, items: items.slice(from, to) }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  for (const watcher of sandbox.listReplicas("watcher")) {
    const file = watcher.env.KUBECONFIG ?? "";
    const config = JSON.parse(await readFile(file, "utf8"));
    config.clusters[0].cluster.server = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await writeFile(file, JSON.stringify(config));
  }

  const seconds = (await measureColdStart(sandbox)).pipelineMs / 1000;
  const last = getNamespaceName(size.namespaces - 1);
  if (!(await getCacheEntry(sandbox.getReplica("admission"), "namespaces", last)))
    throw new Error(`namespace ${last} is missing from the policy cache`);
  const peaks = pipeline.map((service) => ({
    label: `${service}'s peak RSS`,
    value: Math.max(...listRunningReplicas(sandbox, service).map((replica) => readMemoryMib(replica, "VmHWM"))),
    unit: "MiB",
  }));
  server.close().closeAllConnections();
  return [{ label: "the pipeline from an empty NATS", value: seconds, unit: "s" }, ...peaks];
}
