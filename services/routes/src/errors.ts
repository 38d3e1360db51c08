import { type ApiError, hasStatus } from "@classgate/kube";

/** The API server found the conditions of some rules invalid. */
export class RejectedRulesError extends Error {
  override name = "RejectedRulesError";
  /** The API server's message, by the `blocksDigest` of each rule. */
  readonly rejections: ReadonlyMap<string, string>;

  constructor(rejections: ReadonlyMap<string, string>, cause: ApiError) {
    super(`the API server rejected the conditions of ${rejections.size} rules`, { cause });
    this.rejections = rejections;
  }
}

/** True if the API server will reject the same write again. */
export function isRejection(error: unknown): boolean {
  return hasStatus(error, 400, 403, 413, 422);
}

/** True if the next plan starts from newer input than the one that failed with `error`. */
export function isRetriedAtOnce(error: unknown): boolean {
  return hasStatus(error, 404, 409) || error instanceof RejectedRulesError;
}
