// Builds managed fields and reads patches, for the tests of defaults.
import { mutate } from "../decide/mutate.ts";
import { createPatch, type PatchOperation } from "../decide/patch.ts";
import type { ClassRequest } from "../decide/result.ts";
import type { JsonObject } from "../json.ts";
import type { PolicyStore } from "../policy-store.ts";

/** Returns `metadata.managedFields` in which clients own exactly `paths`. */
export function createManagedFields(...paths: readonly string[][]): JsonObject[] {
  return paths.map((path) => ({
    operation: "Update",
    fieldsV1: path.reduceRight((child, key) => ({ [`f:${key}`]: child }), {}),
  }));
}

/** Returns the JSON Patch that mutation applies to `request.object`. */
export function getPatchOperations(policy: PolicyStore, request: ClassRequest): PatchOperation[] {
  return createPatch(request.object, mutate(policy, request, false).edits ?? []);
}

/** Returns the values that mutation writes, by JSON pointer. */
export function getPatch(policy: PolicyStore, request: ClassRequest): JsonObject {
  return Object.fromEntries(getPatchOperations(policy, request).map(({ path, value }) => [path, value]));
}
