// The sandbox without a control plane: the admission service on the example files, called over HTTPS.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { createCa } from "@classgate/pki";
import jsonPatch from "fast-json-patch";
import type { Json, Manifest } from "./api-client.ts";
import { issueForLoopback, writeCredential } from "./control-plane.ts";
import { listExampleFiles, type PodSubmission, readExamples } from "./examples.ts";
import type { Host } from "./host.ts";
import { sendHttpRequest } from "./http.ts";
import { getPackageRoot } from "./package-root.ts";
import { loopback } from "./ports.ts";

export interface AdmissionOnly {
  url: string;
  caFile: string;
  pid: number | undefined;
  /** Sends `pod` to the mutating and then the validating webhook, as an API server would. */
  submit(pod: Manifest): Promise<PodSubmission>;
}

export async function startAdmissionOnly(host: Host): Promise<AdmissionOnly> {
  const ca = await createCa({ commonName: "Classgate sandbox" });
  const files = writeCredential(host, "admission", await issueForLoopback(ca, "admission"));
  const [port, healthPort] = [await host.ports.take(), await host.ports.take()];
  const server = host.addProcess({
    name: "admission-0",
    command: [process.execPath, join(getPackageRoot(), "dist/serve.js"), "demo"],
    env: {
      CLASSGATE_HOST: loopback,
      CLASSGATE_PORT: String(port),
      CLASSGATE_HEALTH_PORT: String(healthPort),
      CLASSGATE_TLS_CERT_FILE: files.cert,
      CLASSGATE_TLS_KEY_FILE: files.key,
      CLASSGATE_POLICY_FILES: JSON.stringify(listExampleFiles()),
    },
    probe: async () => (await sendHttpRequest(`http://${loopback}:${healthPort}/readyz`)).status === 200,
  });
  await server.start();

  const url = `https://${loopback}:${port}`;
  const sendReview = async (path: string, pod: Manifest): Promise<Json> => {
    const request = { method: "POST", ca: ca.cert, body: JSON.stringify(buildReviewForPod(pod)) };
    const { status, text } = await sendHttpRequest(url + path, request);
    if (status !== 200) throw new Error(`POST ${path} to admission returned HTTP ${status}: ${text}`);
    return JSON.parse(text).response;
  };
  const classes = (await readExamples()).flat().filter(({ kind }) => kind === "PriorityClass");
  const submit = async (pod: Manifest): Promise<PodSubmission> => {
    const mutation = await sendReview("/mutate", pod);
    const patch = mutation.patch ? JSON.parse(Buffer.from(mutation.patch, "base64").toString()) : [];
    const patched = jsonPatch.applyPatch(structuredClone(pod), patch).newDocument;
    patched.spec.priority = classes.find(({ metadata }) => metadata.name === patched.spec.priorityClassName)?.value;
    const responses = mutation.allowed ? [mutation, await sendReview("/validate", patched)] : [mutation];
    return {
      denialMessage: responses.find(({ allowed }) => !allowed)?.status.message,
      spec: patched.spec,
      warnings: responses.flatMap(({ warnings = [] }) => warnings),
    };
  };
  return { url, caFile: host.write("ca.crt", ca.cert), pid: server.pid, submit };
}

/** Returns the AdmissionReview for creating `pod`. `request` overrides fields of the request. */
export function buildReviewForPod(pod: Manifest, request: object = {}): Json {
  return {
    apiVersion: "admission.k8s.io/v1",
    kind: "AdmissionReview",
    request: {
      uid: randomUUID(),
      kind: { group: "", version: "v1", kind: "Pod" },
      resource: { group: "", version: "v1", resource: "pods" },
      name: pod.metadata.name,
      namespace: pod.metadata.namespace,
      operation: "CREATE",
      userInfo: { username: "alice", groups: ["system:authenticated"] },
      object: pod,
      oldObject: null,
      dryRun: false,
      ...request,
    },
  };
}
