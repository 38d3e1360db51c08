import * as fc from "fast-check";
import { expect, test } from "vitest";
import { type NamespaceUsage, TenantBudgets, tenantLimits } from "./tenant-budgets.ts";

const limits = { namespaces: 4, smallLabelBytes: 2, largeLabelBytes: 10 };

/** The reference model: returns the namespaces over a limit, computed only from `usages`. */
function findOverLimit(usages: ReadonlyMap<string, NamespaceUsage>): string[] {
  const oldestFirst = [...usages].sort(([a, x], [b, y]) => (x.created + a < y.created + b ? -1 : 1));
  const isOver = ([, share]: [string, NamespaceUsage], index: number): boolean => {
    const olderNamespaces = oldestFirst.slice(0, index + 1).filter(([, { tenant }]) => tenant === share.tenant);
    const large = olderNamespaces.map(([, { labelBytes }]) => (labelBytes > limits.smallLabelBytes ? labelBytes : 0));
    const bytes = large.reduce((sum, each) => sum + each);
    return olderNamespaces.length > limits.namespaces || (large.at(-1) !== 0 && bytes > limits.largeLabelBytes);
  };
  return oldestFirst.filter(isOver).map(([name]) => name);
}

test("in any order of changes, exactly the newest namespaces over a limit are deny-all, and each transition is reported", async () => {
  const share = fc.record({
    tenant: fc.constantFrom("oil", "oil", "gas"),
    created: fc.constantFrom("1", "2", "3"),
    labelBytes: fc.nat(8),
  });
  const step = fc.tuple(fc.constantFrom(..."abcdefgh"), fc.option(share, { nil: undefined }));
  const property = fc.property(fc.array(step, { maxLength: 40, size: "max" }), (steps) => {
    const budgets = new TenantBudgets(limits);
    const usages = new Map<string, NamespaceUsage>();
    const denyAllNames = new Set<string>();
    for (const [name, current] of steps) {
      const moved = budgets.update(name, current, usages.get(name));
      if (current) usages.set(name, current);
      else usages.delete(name);
      for (const each of [name, ...moved]) {
        const usage = usages.get(each);
        if (usage && budgets.getLimitViolation(each, usage)) denyAllNames.add(each);
        else denyAllNames.delete(each);
      }
      expect([...denyAllNames].sort()).toEqual(findOverLimit(usages).sort());
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([
  [10_000, 100, 'Namespace "last" is over the limit of 10000 namespaces for Tenant "oil"'],
  [
    256,
    16 * 1024,
    'Namespace "last" is over the limit of 4096 KiB of labels for Tenant "oil", which counts those with over 1 KiB',
  ],
])("%i namespaces with %i bytes of labels fit, and one more is named", (count, labelBytes, message) => {
  const budgets = new TenantBudgets(tenantLimits);
  const share = { tenant: "oil", created: "1", labelBytes };
  const names = [...Array.from({ length: count }, (_, i) => `a${i}`), "last"];
  for (const name of names) budgets.update(name, share, undefined);
  expect(names.flatMap((name) => budgets.getLimitViolation(name, share) ?? [])).toEqual([message]);
});
