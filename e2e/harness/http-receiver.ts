import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Json } from "./mod.ts";

export interface ReceivedRequest {
  event: Json;
  headers: IncomingHttpHeaders;
  status: number;
  at: number;
}

/** Starts an HTTP server that records the requests of an http sink. */
export async function startReceiver() {
  const receiver = {
    url: "",
    posts: [] as ReceivedRequest[],
    answer: (_event: Json): { status: number; headers?: Record<string, string> } => ({ status: 204 }),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const event = JSON.parse(body);
    const { status, headers } = receiver.answer(event);
    receiver.posts.push({ event, headers: request.headers, status, at: performance.now() });
    response.writeHead(status, headers).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  receiver.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/events`;
  return receiver;
}
