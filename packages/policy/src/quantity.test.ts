import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatQuantity, ONE_UNIT, parseQuantity } from "./quantity.ts";

test.each<[unknown, bigint | undefined]>([
  ["1", ONE_UNIT],
  [0.1, 100_000_000n],
  ["250m", 250_000_000n],
  ["1.500G", 1_500_000_000n * ONE_UNIT],
  ["1.5Gi", 1_610_612_736n * ONE_UNIT],
  ["9007199254740993", 9_007_199_254_740_993n * ONE_UNIT],
  ["1E", 10n ** 18n * ONE_UNIT],
  ["1E3", 1000n * ONE_UNIT],
  ["-.5", -500_000_000n],
  ["Gi", 0n],
  ["0e999999", 0n],
  ["0.1n", 1n],
  ["-1e-999999999", -1n],
  [`1.${"0".repeat(500)}1`, ONE_UNIT + 1n],
  ["9Ei", (2n ** 63n - 1n) * ONE_UNIT],
  ["1e999999999", 10n ** 40n],
  ["", undefined],
  ["1 Gi", undefined],
  ["1gi", undefined],
  [true, undefined],
])("parses %j", (value, expected) => {
  expect(parseQuantity(value)).toBe(expected);
});

test.each([
  ["1.5", false, "1500m"],
  ["2k", false, "2000"],
  ["160Gi", true, "160Gi"],
  ["2048Gi", true, "2Ti"],
  ["5G", true, "5G"],
  ["1000Mi", true, "1000Mi"],
  ["1025", true, "1025"],
])("formats %s (isBytes: %s) as %s", (text, isBytes, expected) => {
  expect(formatQuantity(parseQuantity(text) as bigint, { isBytes })).toBe(expected);
});

test("parses every formatted quantity to the same value", () => {
  const factors = fc.constantFrom(1n, ONE_UNIT, 2n ** 30n * ONE_UNIT);
  const property = fc.property(fc.bigInt(0n, 10n ** 15n), factors, fc.boolean(), (value, factor, isBytes) => {
    expect(parseQuantity(formatQuantity(value * factor, { isBytes }))).toBe(value * factor);
  });
  fc.assert(property, { seed: 29 });
});
