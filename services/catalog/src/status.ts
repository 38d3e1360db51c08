const REASONS = {
  400: "BadRequest",
  401: "Unauthorized",
  403: "Forbidden",
  404: "NotFound",
  405: "MethodNotAllowed",
  410: "Expired",
  429: "TooManyRequests",
  500: "InternalError",
  503: "ServiceUnavailable",
} as const;

/** An error that the client receives as a Kubernetes Status. */
export class StatusError extends Error {
  override name = "StatusError";
  readonly code: keyof typeof REASONS;
  readonly #details: object | undefined;

  constructor(code: StatusError["code"], message: string, details?: object) {
    super(message);
    this.code = code;
    this.#details = details;
  }

  toJSON(): object {
    const { code, message } = this;
    const head = { kind: "Status", apiVersion: "v1", metadata: {}, status: "Failure" };
    return { ...head, message, reason: REASONS[code], details: this.#details, code };
  }

  toResponse(): Response {
    const headers: Record<string, string> = {};
    if (this.code === 405) headers.allow = "GET, HEAD";
    // Kubernetes' clients retry automatically when they see this header.
    if (this.code === 429 || this.code === 503) headers["retry-after"] = "1";
    return Response.json(this, { status: this.code, headers });
  }
}
