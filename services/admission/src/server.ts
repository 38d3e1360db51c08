/** Serves a review: finds its webhook, reads and parses the body, calls the handler, and encodes the response. */
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { sleep } from "@classgate/async";
import { getPeerAddress, type Logger } from "@classgate/service-host";
import { BodyReader } from "./body.ts";
import { DenialRateLimiter } from "./denial-rate-limiter.ts";
import type { AdmissionMetrics } from "./metrics.ts";
import {
  type AdmissionRequest,
  type AdmissionResponse,
  BadRequestError,
  encodeResponse,
  parseReview,
} from "./review.ts";
import type { WebhookEndpoint } from "./webhooks.ts";

const INTERNAL_ERROR_RESPONSE: AdmissionResponse = {
  status: { code: 500, reason: "InternalError", message: "Classgate could not evaluate this request: see its log." },
};

export function createReviewListener(
  webhooks: ReadonlyMap<string, WebhookEndpoint>,
  metrics: AdmissionMetrics,
  log: Logger,
): RequestListener {
  const bodies = new BodyReader();
  const denialRateLimiter = new DenialRateLimiter();

  return async (incoming, outgoing) => {
    // The API server adds its timeout as a query.
    const webhook = incoming.method === "POST" && webhooks.get(incoming.url?.split("?", 1)[0] ?? "");
    if (!webhook) return sendError(outgoing, 404, "no webhook has this path and method");
    try {
      const { json, delayMs } = await serveReview(webhook, incoming);
      if (delayMs > 0) await sleep(delayMs);
      sendJson(outgoing, 200, json);
    } catch (err) {
      metrics.recordMalformedRequest();
      if (err instanceof BadRequestError) return sendError(outgoing, err.status, err.message);
      log.error({ err }, "failed to serve a review");
      outgoing.destroy();
    }
  };

  /** Returns the encoded response. Nothing else from the review is retained while a denial is delayed. */
  async function serveReview(
    webhook: WebhookEndpoint,
    incoming: IncomingMessage,
  ): Promise<{ json: string; delayMs: number }> {
    try {
      const body = await bodies.read(incoming);
      const start = performance.now();
      const request = parseReview(body);
      const response = await callHandler(webhook, request, incoming);
      const json = encodeResponse(request.uid, response);
      const end = performance.now();
      metrics.recordResponse(webhook.stage, response, end - start);
      return {
        json,
        delayMs: response.rateLimitKey === undefined ? 0 : denialRateLimiter.getDelayMs(response.rateLimitKey, end),
      };
    } finally {
      bodies.release(incoming);
    }
  }

  /** Returns a response even if `handle` throws, so that it has the uid. In observe mode that response allows. */
  async function callHandler(
    { handle, observe }: WebhookEndpoint,
    request: AdmissionRequest,
    { socket }: IncomingMessage,
  ): Promise<AdmissionResponse> {
    try {
      return await handle(request, { observe, remoteAddress: getPeerAddress(socket) });
    } catch (err) {
      log.error({ err, uid: request.uid }, "the admission handler threw an error");
      return observe ? {} : INTERNAL_ERROR_RESPONSE;
    }
  }
}

function sendError(outgoing: ServerResponse, code: number, message: string): void {
  // Deno does not drop an unread body by itself, and the next request on the connection would wait behind it.
  outgoing.req.resume();
  // With this header the API server tries the call again by itself.
  if (code === 429) outgoing.setHeader("retry-after", "1");
  sendJson(outgoing, code, JSON.stringify({ apiVersion: "v1", kind: "Status", status: "Failure", code, message }));
}

function sendJson(outgoing: ServerResponse, code: number, json: string): void {
  outgoing.writeHead(code, { "content-type": "application/json", "content-length": Buffer.byteLength(json) }).end(json);
}
