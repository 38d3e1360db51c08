import * as fc from "fast-check";
import { expect, test } from "vitest";
import { planEviction } from "./eviction-plan.ts";
import { SubjectSizes } from "./subject-sizes.ts";

const buildSubject = (owner, detail) => `classgate.audit.any.${owner}.${detail}`;

test("the plan frees the required bytes, and evicts nothing from an owner within an equal share", async () => {
  const key = fc.tuple(fc.constantFrom("a", "b", "==a", "="), fc.constantFrom("refused", "change", "baseline"));
  const entries = fc.array(fc.tuple(key, fc.integer({ min: 1, max: 1000 })), { minLength: 1 });
  const property = fc.property(entries, fc.nat(3000), (generated, availableBytes) => {
    const storedBytesBySubject = new Map(generated.map(([parts, bytes]) => [buildSubject(...parts), bytes]));
    const sumBytes = (pairs, part = "") =>
      [...pairs].reduce((all, [name, bytes]) => all + (name.includes(part) ? bytes : 0), 0);
    const plan = planEviction(storedBytesBySubject, availableBytes);
    expect(sumBytes([...plan.values()].flat())).toBeCloseTo(
      Math.max(0, sumBytes(storedBytesBySubject) - availableBytes),
    );
    const owners = new Set(generated.map(([[owner]]) => owner)).size;
    for (const [owner, evictions] of plan) {
      const retainedBytes = sumBytes(storedBytesBySubject, `.${owner}.`) - sumBytes(evictions);
      expect(retainedBytes).toBeGreaterThan(availableBytes / owners - 1e-6);
      if (sumBytes(evictions, ".baseline") > 0)
        expect(retainedBytes).toBeCloseTo(
          sumBytes(storedBytesBySubject, `.${owner}.baseline`) - sumBytes(evictions, ".baseline"),
        );
    }
  });
  await fc.assert(property, { seed: 4 });
});

test("a tenant with a few large events is evicted, and not one with many small events", () => {
  const [lowVolume, highVolume] = [buildSubject("quiet", "refused"), buildSubject("loud", "refused")];
  const sizes = new SubjectSizes(1_000_000);
  for (let n = 0; n < 300; n++) sizes.add(lowVolume, 1000);
  for (let n = 0; n < 14; n++) sizes.add(highVolume, 50_000);
  expect([...planEviction(sizes.retain({ [lowVolume]: 300, [highVolume]: 14 }), 800_000)]).toEqual([
    ["loud", [[highVolume, 200_000]]],
  ]);
  expect(sizes.countOldest(highVolume, 200_000)).toBe(4);
});

test("only the sizes of the newest messages, which the stream still has, count", () => {
  const sizes = new SubjectSizes(16_384 * 100);
  for (const bytes of [9000, 9000, 10, 10, 10, 10]) sizes.add("a", bytes);
  sizes.add("gone", 500);
  expect([...sizes.retain({ a: 3 })]).toEqual([["a", 30]]);
  expect([sizes.bytes, sizes.countOldest("a", 11)]).toEqual([30, 2]);
});
