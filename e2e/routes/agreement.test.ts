/** @module-tag long */
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { type Sandbox, startTestSandbox } from "../harness/mod.ts";
import { caseStubCrds } from "../harness/stub-crds.ts";
import { checkAgreement } from "./agreement.ts";

vi.setConfig({ testTimeout: 300_000 });

let sandbox: Sandbox;

beforeAll(async () => {
  const values = { global: { nativeDefaults: true } };
  sandbox = await startTestSandbox({ presets: ["compact"], values, manifests: caseStubCrds });
});
afterAll(() => sandbox?.stop());

const rounds = Array.from({ length: 8 }, (_, index) => ({ seed: `seed${index}`, nativeDefaults: index % 2 === 1 }));

test.for(rounds)(
  "routes agree with admission: $seed, native defaults $nativeDefaults",
  async ({ seed, nativeDefaults }) => {
    const { deniedCount, calls } = await checkAgreement(sandbox, seed, { objects: 300, nativeDefaults });
    expect(deniedCount).toBeGreaterThan(0);
    expect(calls[0]).toBeLessThan(calls[1]);
  },
);

test("routes agree with admission when the rules need several configurations", async () => {
  const { deniedCount, calls } = await checkAgreement(sandbox, "crowd", { objects: 400, extraTenantCount: 120 });
  expect(deniedCount).toBeGreaterThan(0);
  expect(calls[0]).toBeLessThan(calls[1]);
});
