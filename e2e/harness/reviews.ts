import { Agent } from "node:https";
import {
  buildReviewForPod,
  type HttpResponse,
  type Json,
  type Replica,
  type Sandbox,
  sendHttpRequest,
} from "@classgate/sandbox";
import { buildPod } from "./objects.ts";

export interface ReviewResult {
  uid: string;
  allowed: boolean;
  /** 200 if allowed, else the denial's code. */
  code: number;
  message: string | undefined;
  patch: Json[];
  warnings: string[];
  /** The review's `response` unmodified. */
  response: Json;
}

/** Returns the AdmissionReview for creating a pod with `spec`. `request` overrides fields of the request. */
export function buildPodReview(namespace: string, spec: object = {}, request: object = {}): Json {
  return buildReviewForPod(buildPod(namespace, spec), request);
}

/** Calls one admission replica as the API server would, over keep-alive connections. */
export class ReviewClient {
  readonly replica: Replica;
  readonly #agent: Agent;

  constructor(sandbox: Sandbox, replica = sandbox.getReplica("admission")) {
    this.replica = replica;
    this.#agent = new Agent({ keepAlive: true, ca: sandbox.ca });
  }

  post(path: string, body: string | Buffer): Promise<HttpResponse> {
    const headers = { "content-type": "application/json" };
    return sendHttpRequest(this.replica.url + path, { method: "POST", agent: this.#agent, headers, body });
  }

  /** Throws unless the response is an AdmissionReview for this request. */
  async review(path: string, review: Json): Promise<ReviewResult> {
    const { status, text } = await this.post(path, JSON.stringify(review));
    if (status !== 200) throw new Error(`${this.replica.name} returned HTTP ${status}: ${text}`);
    const { response } = JSON.parse(text);
    if (response.uid !== review.request.uid)
      throw new Error(`${this.replica.name} responded with another uid: ${text}`);
    return {
      uid: response.uid,
      allowed: response.allowed,
      code: response.allowed ? 200 : response.status.code,
      message: response.status?.message,
      patch: response.patch ? JSON.parse(Buffer.from(response.patch, "base64").toString()) : [],
      warnings: response.warnings ?? [],
      response,
    };
  }

  /** Sends a pod with `priorityClassName` in `namespace` to the validating webhook. */
  validatePod(namespace: string, priorityClassName: string, request: object = {}): Promise<ReviewResult> {
    return this.review("/validate", buildPodReview(namespace, { priorityClassName }, request));
  }

  /** Sends a pod with no PriorityClass to the mutating webhook. `applied` is the default that it sets. */
  async defaultPod(namespace: string, request: object = {}): Promise<ReviewResult & { applied: string | undefined }> {
    const result = await this.review("/mutate", buildPodReview(namespace, { priority: 0 }, request));
    return { ...result, applied: result.patch.find(({ path }) => path === "/spec/priorityClassName")?.value };
  }

  close(): void {
    this.#agent.destroy();
  }
}
