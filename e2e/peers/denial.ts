import { expect } from "vitest";
import type { ApiClient, Manifest } from "../harness/mod.ts";

export const deniedByClassgate = /^admission webhook "[^"]*classgate[^"]*" denied/;
export const deniedByCapsule = /^admission webhook "[^"]*projectcapsule\.dev" denied/;

/** Expects that `author` is denied `object` with a message that matches all `reasons`, and that it is not stored. */
export async function expectDenied(
  { author, admin }: Record<"author" | "admin", ApiClient>,
  object: Manifest,
  ...reasons: (string | RegExp)[]
): Promise<void> {
  const { status, body } = await author.create(object);
  expect({ status, reason: body.reason }, body.message).toEqual({ status: 403, reason: "Forbidden" });
  for (const reason of reasons) expect(body.message).toMatch(reason);
  expect((await admin.get(object)).status).toBe(404);
}
