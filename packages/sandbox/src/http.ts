import { once } from "node:events";
import http, { type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import https, { type RequestOptions } from "node:https";
import { text } from "node:stream/consumers";

export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

const ignoreError = (): void => {};

/** Sends one HTTP or HTTPS request. Unlike `fetch`, it takes a CA, a client certificate and an agent. */
export async function sendHttpRequest(
  url: string,
  { body, ...options }: RequestOptions & { body?: string | Buffer | undefined } = {},
): Promise<HttpResponse> {
  const request = (url.startsWith("https:") ? https : http).request(url, { timeout: 60_000, ...options });
  request.on("timeout", () =>
    request.destroy(new Error(`request to ${url} timed out after ${options.timeout ?? 60_000} ms`)),
  );
  // A server may respond and close the connection before it has read the whole body.
  request.on("error", ignoreError);
  request.on("socket", (socket) => socket.off("error", ignoreError).on("error", ignoreError));
  const [response] = (await once(request.end(body), "response")) as [IncomingMessage];
  return { status: response.statusCode ?? 0, headers: response.headers, text: await text(response) };
}
