import { expect, test } from "vitest";
import { runtime } from "../kinds/runtime.ts";
import { createTestCluster } from "../testing/cluster.ts";
import { describeResolution } from "./describe.ts";
import { resolveNamespace, resolveTenant } from "./resolve.ts";

test.for([
  ["deny", false, "kata"],
  ["warn", true, "kata"],
  ["audit", true, null],
])(
  "under %s a forbidden class is admitted: %s, and the default applied is %s",
  ([enforcement, admitted, appliedDefault]) => {
    const defaults = [{ value: "kata", namespaceSelector: { matchLabels: { environment: "dev" } } }];
    const policy = createTestCluster({ runtimeClasses: { defaults, enforcement } });
    expect(describeResolution(resolveNamespace(policy, policy.getNamespace("oil-dev"), runtime, 0))).toMatchObject({
      default: "kata",
      appliedDefault,
      enforcement,
      classes: [
        { name: "gvisor", allowed: false, admitted, rule: "notListed" },
        { name: "kata", allowed: true, admitted: true, rule: "defaults[0]" },
      ],
    });
    expect(describeResolution(resolveTenant(policy, policy.getTenant("oil"), runtime, 0)).default).toBeNull();
  },
);
