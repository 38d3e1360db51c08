import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { loopback } from "./ports.ts";

/**
 * Emulates a Service on `port`: forwards new connections round-robin to the ports that `getEndpoints` returns, and does
 * not affect established connections. Returns a function that closes the listener and its connections.
 */
export async function startLoadBalancer(port: number, getEndpoints: () => readonly number[]): Promise<() => void> {
  const clients = new Set<Socket>();
  let connectionCount = 0;
  const server = createServer({ noDelay: true }, (client) => {
    const ports = getEndpoints();
    const next = ports[connectionCount++ % ports.length];
    if (next === undefined) return void client.destroy();
    const backend = connect({ host: loopback, port: next, noDelay: true });
    clients.add(client);
    pipeline(client, backend, client, () => clients.delete(client));
  });
  await once(server.listen(port, loopback), "listening");
  return () => {
    server.close();
    for (const client of clients) client.destroy();
  };
}
