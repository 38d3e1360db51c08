import type { IncomingMessage } from "node:http";
import { StringDecoder } from "node:string_decoder";
import { JsonSize } from "./json-size.ts";
import { BadRequestError } from "./review.ts";

const MIB = 1024 * 1024;
/**
 * A review holds up to two objects of 3 MiB. The API server writes `<`, `>`, `&` and control characters as escapes of
 * six bytes, so an escape counts as one, and a body can be six times as long.
 */
const MAX_BYTES = 7 * MIB;
const MAX_SENT_BYTES = 6 * MAX_BYTES;
/** etcd stores objects of 1.5 MiB, and the shortest item of a list is `{},`: 2 × 1.5 MiB ÷ 3, plus a margin. */
const MAX_CONTAINERS = 1_100_000;
/** The API server reads objects that are nested 10,000 deep, and the review adds two levels. */
const MAX_DEPTH = 10_002;
/** Once parsed, an object or a list takes about as much memory as this many bytes of other text do. */
const CONTAINER_WEIGHT = 16;
/**
 * Bodies above this size share a budget until their responses are sent. Ordinary reviews are smaller, so large ones
 * cannot starve them. One request at a time is exempt, so that the largest valid review is evaluated too.
 */
const LARGE_BODY_BYTES = 64 * 1024;
const BUDGET_BYTES = 16 * MIB;

/** Reads reviews' bodies within the limits above. */
export class BodyReader {
  readonly #weights = new Map<IncomingMessage, number>();
  #usedBytes = 0;
  #exemptRequest: IncomingMessage | undefined;

  /** Returns the body of `request`. Call `release` after responding, whether this resolves or rejects. */
  read(request: IncomingMessage): Promise<string> {
    return new Promise((resolve, reject) => {
      const length = Number(request.headers["content-length"]);
      if (length > MAX_SENT_BYTES) throw createTooLargeError();
      const size = length <= LARGE_BODY_BYTES ? undefined : new JsonSize();
      const decoder = new StringDecoder();
      let text = "";
      const onData = (chunk: Buffer): void => {
        text += decoder.write(chunk);
        size?.add(chunk);
        const error = size && (checkLimits(size) ?? this.#reserveBudget(request, text.length, size));
        if (!error) return;
        // The rest is discarded. Closing the connection while the client is sending would hide the error from it.
        removeListeners();
        reject(error);
      };
      const onEnd = (): void => {
        removeListeners();
        resolve(text + decoder.end());
      };
      const onClose = (): void =>
        reject(new BadRequestError(408, "the connection closed before the end of the request body"));
      // A request outlives its response, and these listeners would retain its body.
      const removeListeners = (): void => void request.off("data", onData).off("end", onEnd).off("close", onClose);
      request.on("data", onData).on("end", onEnd).on("close", onClose);
    });
  }

  release(request: IncomingMessage): void {
    this.#usedBytes -= this.#weights.get(request) ?? 0;
    this.#weights.delete(request);
    if (this.#exemptRequest === request) this.#exemptRequest = undefined;
  }

  #reserveBudget(request: IncomingMessage, length: number, { containers }: JsonSize): BadRequestError | undefined {
    if (length <= LARGE_BODY_BYTES || this.#exemptRequest === request) return undefined;
    this.release(request);
    const weight = length + containers * CONTAINER_WEIGHT;
    if (this.#usedBytes + weight <= BUDGET_BYTES) {
      this.#usedBytes += weight;
      this.#weights.set(request, weight);
    } else if (this.#exemptRequest) return new BadRequestError(429, "too many large reviews are in progress");
    else this.#exemptRequest = request;
    return undefined;
  }
}

function checkLimits({ bytes, containers, maxDepth }: JsonSize): BadRequestError | undefined {
  if (bytes > MAX_BYTES) return createTooLargeError();
  if (containers <= MAX_CONTAINERS && maxDepth <= MAX_DEPTH) return undefined;
  return new BadRequestError(
    413,
    `a review may have ${MAX_CONTAINERS} objects and lists at most, nested ${MAX_DEPTH} deep`,
  );
}

function createTooLargeError(): BadRequestError {
  return new BadRequestError(
    413,
    `a review may have ${MAX_BYTES / MIB} MiB at most, with each escape counted as one byte`,
  );
}
