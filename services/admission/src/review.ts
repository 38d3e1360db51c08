/** The AdmissionReview envelope. A handler maps a request to a response; only this file handles the uid and encoding. */
import { describeFieldError, type FieldError, isObject, type JsonObject, type PatchOperation } from "@classgate/policy";
import * as z from "zod";
import { toDotPath } from "zod/v4/core";

const API_VERSION = "admission.k8s.io/v1";

const text = z.string().max(1024);
// Objects are passed on by reference: copying a pod would cost more than evaluating it.
const object = z.custom<JsonObject>(isObject, "must be an object");

const requestShape = z.object({
  uid: text.min(1),
  operation: z.enum(["CREATE", "UPDATE", "DELETE", "CONNECT"]),
  kind: z.object({ kind: text }).optional(),
  resource: z.object({ group: text.default(""), version: text, resource: text.min(1) }),
  subResource: text.optional(),
  namespace: z
    .string()
    .regex(/^[a-z0-9-]{0,63}$/, "is not a namespace's name")
    .default(""),
  name: z.string().optional(),
  userInfo: z
    .object({ username: z.string().default(""), groups: z.array(z.string()).nullish() })
    .default({ username: "" }),
  dryRun: z.boolean().nullish(),
  object: object.nullish(),
  oldObject: object.nullish(),
});

const reviewShape = z.object({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal("AdmissionReview"),
  request: requestShape
    .refine((request) => !isWriteRequest(request) || !!request.object, { path: ["object"], error: "is missing" })
    .refine(({ operation, oldObject }) => operation !== "UPDATE" || !!oldObject, {
      path: ["oldObject"],
      error: "is missing",
    }),
});

const reviewSchema = z.compile(reviewShape, { strict: true });

export type AdmissionRequest = z.output<typeof requestShape>;

/** A create or an update. */
export interface WriteRequest extends AdmissionRequest {
  operation: "CREATE" | "UPDATE";
  object: JsonObject;
}

export interface Status {
  readonly code: number;
  readonly reason: string;
  readonly message: string;
  readonly details?: object;
}

export interface AdmissionResponse {
  /** Present in a denial. */
  readonly status?: Status | undefined;
  /** The tenant, or else the namespace, whose denial rate limit this response counts against. */
  readonly rateLimitKey?: string | undefined;
  readonly patch?: readonly PatchOperation[] | undefined;
  readonly warnings?: readonly string[] | undefined;
  readonly auditAnnotations?: Readonly<Record<string, string>> | undefined;
}

export interface RequestContext {
  /** In observe mode nothing may be denied or patched. */
  readonly observe: boolean;
  readonly remoteAddress: string | undefined;
  /** True if the entry of a ClassQuota made the call, which it also does in namespaces that no rule governs. */
  readonly isQuotaEntry?: boolean;
}

export type Handler<R = WriteRequest> = (
  request: R,
  context: RequestContext,
) => AdmissionResponse | Promise<AdmissionResponse>;

/** A resource's handler for each stage of admission. */
export interface Handlers {
  readonly mutate: Handler;
  readonly validate: Handler;
}

export type Stage = keyof Handlers;

/** A request that cannot be evaluated. It gets an HTTP error, which the API server treats as a failed call. */
export class BadRequestError extends Error {
  override name = "BadRequestError";
  readonly status: 400 | 408 | 413 | 429;

  constructor(status: BadRequestError["status"], message: string) {
    super(message);
    this.status = status;
  }
}

export function parseReview(body: string): AdmissionRequest {
  let json: unknown;
  try {
    json = JSON.parse(body);
  } catch {
    throw new BadRequestError(400, "the body is not JSON");
  }
  const review = reviewSchema.safeParse(json);
  if (!review.success) {
    const [{ code, path, message }] = review.error.issues as [z.core.$ZodIssue];
    const field = toDotPath(path) || "the body";
    throw new BadRequestError(400, `not an AdmissionReview: ${field}${code === "custom" ? "" : ":"} ${message}`);
  }
  return review.data.request;
}

export function isWriteRequest(request: AdmissionRequest): request is WriteRequest {
  return request.operation === "CREATE" || request.operation === "UPDATE";
}

/** Returns the AdmissionReview for the request `uid` as JSON text. Only this function serializes a patch. */
export function encodeResponse(uid: string, { status, patch, warnings, auditAnnotations }: AdmissionResponse): string {
  const encodedPatch = patch?.length ? Buffer.from(JSON.stringify(patch)).toString("base64") : undefined;
  return JSON.stringify({
    apiVersion: API_VERSION,
    kind: "AdmissionReview",
    response: {
      uid,
      allowed: status === undefined,
      status,
      patchType: encodedPatch && "JSONPatch",
      patch: encodedPatch,
      warnings: warnings?.length ? warnings : undefined,
      auditAnnotations,
    },
  });
}

export function createForbiddenStatus(message: string): Status {
  return { code: 403, reason: "Forbidden", message };
}

/** The API server turns the details into a Retry-After header, which its clients obey. */
export function createUnavailableStatus(message: string): Status {
  return { code: 503, reason: "ServiceUnavailable", message, details: { retryAfterSeconds: 1 } };
}

/** Returns a 422 if there are `errors`, with `warnings`. In observe mode the errors become warnings. */
export function createValidationResponse(
  request: WriteRequest,
  context: RequestContext,
  errors: readonly FieldError[],
  warnings: readonly string[] = [],
): AdmissionResponse {
  if (context.observe) return { warnings: [...errors.map(describeFieldError), ...warnings] };
  return { status: errors.length > 0 ? createInvalidStatus(request, errors) : undefined, warnings };
}

function createInvalidStatus({ kind, resource, name = "" }: WriteRequest, errors: readonly FieldError[]): Status {
  const kindName = kind?.kind ?? resource.resource;
  return {
    code: 422,
    reason: "Invalid",
    message: `${kindName} ${JSON.stringify(name)} is invalid: ${errors.map(describeFieldError).join("; ")}`,
    details: {
      group: resource.group,
      kind: kindName,
      name,
      causes: errors.map(({ type, field, message }) => ({ reason: type, field, message })),
    },
  };
}
