// Reviews from the addresses of pods. The sandbox must have the namespace "oil", whose rules deny the class "platinum".
import { randomUUID } from "node:crypto";
import { buildPod, buildPodReview, expectSuccess, sendHttpRequest, waitUntil } from "./mod.ts";

/** Creates a pod whose status has the loopback `address`. Returns a function that deletes it. */
export async function createPodWithIp(sandbox, address, { namespace = "oil", spec = {}, phase = "Running" } = {}) {
  const { metadata } = await expectSuccess(sandbox.api.create(buildPod(namespace, spec)));
  const path = `/api/v1/namespaces/${namespace}/pods/${metadata.name}`;
  const stored = await expectSuccess(sandbox.api.request("GET", path));
  const status = { ...stored.status, phase, podIP: address, podIPs: [{ ip: address }] };
  await expectSuccess(sandbox.api.request("PUT", `${path}/status`, { ...stored, status }));
  const cached = `/api/v1/pods?resourceVersion=0&fieldSelector=status.podIP=${address},metadata.name=${metadata.name}`;
  await waitUntil(async () => (await expectSuccess(sandbox.api.request("GET", cached))).items.length > 0);
  return () => expectSuccess(sandbox.api.request("DELETE", path));
}

/** Reviews a forbidden class on a new connection, or `agent`'s. Returns the denial's code, or the error's. */
export async function sendReviewFrom(
  sandbox,
  localAddress,
  { uid = randomUUID(), agent = false, replica = sandbox.getReplica("admission") } = {},
) {
  const body = JSON.stringify(buildPodReview("oil", { priorityClassName: "platinum" }, { uid }));
  const options = { method: "POST", ca: sandbox.ca, localAddress, agent, body };
  return await sendHttpRequest(`${replica.url}/validate`, options).then(
    ({ text }) => JSON.parse(text).response.status.code,
    ({ code }) => code,
  );
}
