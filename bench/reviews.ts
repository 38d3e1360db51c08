/** Turns reviews into requests with a fresh uid and the next namespace each, without encoding them again. */
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import jsonPatch from "fast-json-patch";
import type { Workload } from "../e2e/harness/load.ts";
import type { Json } from "../e2e/harness/mod.ts";

const UID_PLACEHOLDER = "00000000-0000-4000-8000-UUUUUUUUUUUU";
/** Every benchmark namespace has a name of this length. */
export const NAMESPACE_PLACEHOLDER = "ns-NNNNNNN";

export const formatNamespaceName = (group: string, index: number) => `ns-${group}${String(index).padStart(6, "0")}`;

export const listNamespaceNames = (group: string, count: number) =>
  Array.from({ length: count }, (_, index) => formatNamespaceName(group, index));

export interface ReviewCall {
  path: string;
  /** The review's request. Its uid and namespace are filled in. */
  request: Json;
  /** The expected status code of the denial. If undefined, the request must be allowed. */
  deniedCode?: number;
  warned?: boolean;
  /** Checks the patched object. If undefined, there must be no patch. */
  patched?: (object: Json) => boolean;
}

export function readCapturedPodRequest(): Json {
  const text = readFileSync(new URL("../e2e/cases/pod-review.json", import.meta.url), "utf8");
  return JSON.parse(text.replaceAll("oil-prod", NAMESPACE_PLACEHOLDER)).request;
}

/** Returns the API server's two calls for a pod: the mutating call, then the validating call with the default set. */
export function createPodCalls(
  paths = { mutate: "/mutate", validate: "/validate" },
  request = readCapturedPodRequest(),
): ReviewCall[] {
  const defaulted = structuredClone(request);
  Object.assign(defaulted.object.spec, { priorityClassName: "silver", priority: 1000 });
  const patched = ({ spec }: Json) => spec.priorityClassName === "silver" && (spec.priority ?? 1000) === 1000;
  return [
    { path: paths.mutate, request, patched },
    { path: paths.validate, request: defaulted },
  ];
}

/** Returns a copy of `call` in which the pod names `className`. */
export function withPriorityClass(call: ReviewCall, className: string): ReviewCall {
  const request = structuredClone(call.request);
  request.object.spec.priorityClassName = className;
  return { ...call, request };
}

/** Returns a workload that cycles through `calls`, and moves to another of `namespaces` after each cycle. */
export function createWorkload(calls: ReviewCall[], namespaces: readonly string[]): Workload {
  const templates = calls.map(compileTemplate);
  let serial = randomBytes(5).readUIntBE(0, 5);
  let sentCount = 0;
  return () => {
    const { bytes, uidOffset, namespaceOffsets, check } = templates[sentCount % templates.length];
    // The stride is coprime to every count, so consecutive requests do not use namespaces that are adjacent in memory.
    const namespace = namespaces[(Math.floor(sentCount++ / templates.length) * 7919) % namespaces.length];
    const uid = UID_PLACEHOLDER.slice(0, 24) + (serial++).toString(16).padStart(12, "0");
    const copy = Buffer.from(bytes);
    copy.write(uid, uidOffset, "latin1");
    for (const offset of namespaceOffsets) copy.write(namespace, offset, "latin1");
    return { bytes: copy, check: (body) => check(body, uid) };
  };
}

function compileTemplate(call: ReviewCall) {
  const body = JSON.stringify({
    kind: "AdmissionReview",
    apiVersion: "admission.k8s.io/v1",
    request: { ...call.request, uid: UID_PLACEHOLDER },
  });
  const headerLines = [
    `POST ${call.path}?timeout=10s HTTP/1.1`,
    "Host: localhost",
    "User-Agent: kube-apiserver-admission",
    `Content-Length: ${Buffer.byteLength(body)}`,
    "Accept: application/json, */*",
    "Content-Type: application/json",
  ];
  const bytes = Buffer.from(`${headerLines.join("\r\n")}\r\n\r\n${body}`);
  const namespaceOffsets: number[] = [];
  for (
    let offset = bytes.indexOf(NAMESPACE_PLACEHOLDER);
    offset >= 0;
    offset = bytes.indexOf(NAMESPACE_PLACEHOLDER, offset + 1)
  )
    namespaceOffsets.push(offset);

  const validPatches = new Set<string | undefined>(call.patched ? [] : [undefined]);
  const check = (text: string, uid: string) => {
    const { response } = JSON.parse(text);
    if (!validPatches.has(response.patch) && response.patch) {
      const { newDocument } = jsonPatch.applyPatch(call.request.object, JSON.parse(atob(response.patch)), true, false);
      if (call.patched?.(newDocument)) validPatches.add(response.patch);
    }
    const isExpected =
      response.uid === uid &&
      (response.allowed ? undefined : response.status.code) === call.deniedCode &&
      Boolean(response.warnings?.length) === Boolean(call.warned) &&
      validPatches.has(response.patch);
    if (!isExpected) throw new Error(`unexpected response from ${call.path}: ${text}`);
  };
  return { bytes, uidOffset: bytes.indexOf(UID_PLACEHOLDER), namespaceOffsets, check };
}
