import { pipeline, type Sandbox, startTestSandbox } from "../harness/mod.ts";
import { useSharedSandbox } from "../harness/shared-sandbox.ts";
import { describeEachRuntime } from "../harness/suites.ts";

const services = [...pipeline, "tenancy", "catalog"];

/** Defines a suite for each runtime, on the sandbox that this directory's files share. */
export function describeTenancy(title: string, defineTests: (getSandbox: () => Sandbox) => void): void {
  describeEachRuntime(title, (runtime) => {
    const start = () => startTestSandbox({ runtime, services, controllers: true, proxy: true });
    defineTests(useSharedSandbox(runtime, start));
  });
}
