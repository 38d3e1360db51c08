import { once } from "node:events";
import { createServer } from "node:http";
import { Registry } from "prom-client";
import { expect, onTestFinished, test } from "vitest";
import { AdmissionMetrics } from "./metrics.ts";
import { createForbiddenStatus } from "./review.ts";
import { createReviewListener } from "./server.ts";

test("sends another tenant's denial before 200 rate-limited denials, which are all sent", async () => {
  const denialCount = 200;
  const allArrived = Promise.withResolvers();
  let arrived = 0;
  const handle = async ({ namespace }) => {
    if (++arrived > denialCount) allArrived.resolve();
    await allArrived.promise;
    // This request is evaluated after all the others.
    if (namespace === "gas") await null;
    return { status: createForbiddenStatus("no"), rateLimitKey: namespace };
  };
  const webhooks = new Map([["/validate", { stage: "validate", observe: false, handle }]]);
  const listener = createReviewListener(webhooks, new AdmissionMetrics(new Registry()), console);
  const sent = [];
  const server = createServer((request, response) => listener(request, response).then(() => sent.push(request.url)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const sendReview = async (namespace) => {
    const request = { uid: "1", operation: "DELETE", resource: { version: "v1", resource: "pods" }, namespace };
    const body = JSON.stringify({ apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request });
    const url = `http://127.0.0.1:${server.address().port}/validate?${namespace}`;
    return (await (await fetch(url, { method: "POST", body })).json()).response.status.code;
  };

  expect(new Set(await Promise.all([...Array(denialCount).fill("oil"), "gas"].map(sendReview)))).toEqual(
    new Set([403]),
  );
  expect(sent.at(-1)).toBe("/validate?oil");
});
