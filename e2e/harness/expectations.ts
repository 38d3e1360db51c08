import { expect } from "vitest";
import {
  type ApiClient,
  type ApiResponse,
  buildNamespace,
  buildTenant,
  createUniqueName,
  expectSuccess,
  type Manifest,
} from "./mod.ts";

export const dryRun = { query: { dryRun: "All" } };

/** Asserts that a webhook denied the request with `code` and a message that contains each of `substrings`. */
export function expectDenial({ status, body }: ApiResponse, substrings: readonly string[], code = 403): void {
  expect({ status, message: body.message }).toEqual({
    status: code,
    message: expect.stringContaining("denied the request"),
  });
  for (const substring of substrings) expect(body.message).toContain(substring);
}

/** Creates `object`, and asserts that it is denied with `code` and `substrings`, and is absent afterwards. */
export async function expectCreateDenied(
  api: ApiClient,
  object: Manifest,
  substrings: readonly string[],
  code = 403,
): Promise<ApiResponse> {
  const response = await api.create(object);
  expectDenial(response, substrings, code);
  expect((await api.get(object)).status).toBe(404);
  return response;
}

/** Creates a Tenant and a namespace of the same name, and returns that name. */
export async function createTenant(
  api: ApiClient,
  spec: object,
  annotations?: Record<string, string>,
): Promise<string> {
  const name = createUniqueName("tenant");
  await expectSuccess(api.create({ ...buildTenant(name, spec), metadata: { name, annotations } }));
  await expectSuccess(api.create(buildNamespace(name, name)));
  return name;
}
