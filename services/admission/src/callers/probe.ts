// A probe is a dry run that makes an API server call admission. The replica that receives the call returns the call's
// source address in a warning, and the API server forwards that to the replica that sent the probe. The result thus
// arrives over an authenticated connection to the API server, and replicas share neither state nor a secret.
import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import type { KubeClient } from "@classgate/kube";
import { encodeResponse, parseReview } from "../review.ts";

// The chart's _callers.tpl has the same path, name and label.
const PROBE_PATH = /^(\/observe)?\/source-address(\?|$)/;
const PROBE_NAME = "classgate-source-address-probe";
const PROBE_LABEL = "classgate.dev/probe";

const WARNING_PREFIX = "classgate.dev/source-address=";
const WARNING_PATTERN = new RegExp(`"${RegExp.escape(WARNING_PREFIX)}([^"]+)"`);
/** Any caller may send a probe request, so its body must not use the memory budget of real reviews. */
const MAX_BODY_BYTES = 16 * 1024;
/** Longer than the webhook's timeout of 5 s. */
const PROBE_TIMEOUT_MS = 10_000;

/** Returns the source address from which one API server called one replica of admission. */
export async function sendProbe(createClient: () => KubeClient, namespace: string): Promise<string> {
  // A new connection for each probe lets the Service choose among all API servers.
  const client = createClient();
  try {
    const response = await client.send("PATCH", `/api/v1/namespaces/${namespace}/configmaps/${PROBE_NAME}`, {
      query: { dryRun: "All", fieldManager: "classgate-admission" },
      contentType: "application/apply-patch+yaml",
      body: { apiVersion: "v1", kind: "ConfigMap", metadata: { name: PROBE_NAME, labels: { [PROBE_LABEL]: "" } } },
      timeoutMs: PROBE_TIMEOUT_MS,
    });
    await text(response);
    // The warning is also present if a later admission plugin denies the dry run.
    const address = WARNING_PATTERN.exec(response.headers.warning ?? "")?.[1];
    if (address !== undefined) return address;
    throw new Error(
      `the dry run of ConfigMap ${namespace}/${PROBE_NAME} returned status ${response.statusCode} ` +
        "without a response from the webhook source-address.classgate.dev",
    );
  } finally {
    client.close();
  }
}

export function isProbeRequest({ url = "" }: IncomingMessage): boolean {
  return PROBE_PATH.test(url);
}

/** Responds with `address`, which discloses nothing to the caller but its own source address. */
export async function respondToProbe(
  request: IncomingMessage,
  response: ServerResponse,
  address: string,
): Promise<void> {
  const isBounded = Number(request.headers["content-length"]) <= MAX_BODY_BYTES;
  const review = isBounded
    ? await text(request)
        .then(parseReview)
        .catch(() => undefined)
    : undefined;
  if (review === undefined) return void request.socket.destroy();
  // The API server then opens a new connection for the next probe, which can take another tunnel or reach another replica.
  response.writeHead(200, { "content-type": "application/json", connection: "close" });
  response.end(encodeResponse(review.uid, { warnings: [WARNING_PREFIX + address] }));
}
