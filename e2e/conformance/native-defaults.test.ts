/** @module-tag long */
import { afterAll, beforeAll } from "vitest";
import { createClasses } from "../harness/conformance-cases.ts";
import { testEachCase } from "../harness/each-case.ts";
import { pipeline, type Sandbox, startTestSandbox, waitForCacheSync, waitUntil } from "../harness/mod.ts";
import { caseStubCrds } from "../harness/stub-crds.ts";
import { getReport } from "../harness/wait-for-routes.ts";

let sandbox: Sandbox;

beforeAll(async () => {
  const values = { global: { nativeDefaults: true } };
  sandbox = await startTestSandbox({ services: [...pipeline, "tenancy", "routes"], values, manifests: caseStubCrds });
  await createClasses(sandbox.api);
  await waitUntil(async () => (await getReport(sandbox.api))?.nativeDefaults === "on");
});
afterAll(() => sandbox?.stop());

testEachCase(() => ({ api: sandbox.api, settled: (...args) => waitForCacheSync(sandbox, ...args) }));
