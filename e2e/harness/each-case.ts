import { test } from "vitest";
import { allCases, type ConformanceCase, getTypeMeta } from "./conformance-cases.ts";
import type { ApiClient } from "./mod.ts";
import { type CacheSyncWaiter, runCase } from "./run-case.ts";

/** Declares a test for each case. `getCluster` is called after the cases' classes have been created. */
export function testEachCase(
  getCluster: () => { api: ApiClient; settled: CacheSyncWaiter },
  afterCase?: (testCase: ConformanceCase) => Promise<void>,
): void {
  const runRow = async ([, , testCase], { skip }) => {
    const { api, settled } = getCluster();
    skip(
      testCase.needs !== undefined && !(await api.serves(getTypeMeta(testCase.needs))),
      `this Kubernetes serves no ${testCase.needs}`,
    );
    await runCase(api, testCase, settled).finally(() => afterCase?.(testCase));
  };
  const rows = allCases.map((testCase) => [testCase.group, testCase.name, testCase]);
  // A cluster default applies to every namespace, so those cases run alone.
  test.concurrent.for(rows.filter(([, , testCase]) => !testCase.clusterDefault))("%s: %s", runRow);
  test.for(rows.filter(([, , testCase]) => testCase.clusterDefault))("%s: %s", runRow);
}
