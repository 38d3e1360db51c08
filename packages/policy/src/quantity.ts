// Kubernetes' resource quantities, as exact integers.
import { createFieldError, type FieldError } from "./fields/error.ts";
import type { Path } from "./json.ts";

/** A number of nano-units, the smallest amount that Kubernetes represents. */
export type Quantity = bigint;

const NANO_DIGITS = 9;
export const ONE_UNIT: Quantity = 10n ** BigInt(NANO_DIGITS);

// A sign, digits around an optional point, then a binary suffix, a decimal suffix or an exponent. Kubernetes reads
// missing digits as zero, so "Gi" and "-" are quantities too.
const QUANTITY = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE]i)|([numkMGTPE])|[eE]([+-]?\d{1,18}))?$/;
const BINARY_SUFFIXES = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/** Each is 1,000 times the previous one. */
const DECIMAL_SUFFIXES = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const UNIT_INDEX = DECIMAL_SUFFIXES.indexOf("");

/** Kubernetes clamps a quantity with a binary suffix to the largest int64. */
const MAX_BINARY_QUANTITY = (2n ** 63n - 1n) * ONE_UNIT;
/** Other quantities are clamped to 10^31 units, so that an exponent cannot exhaust memory. */
const MAX_DIGITS = 40;
/** Enough for `MAX_DIGITS`, and for the 60 fractional digits that the factor 2^60 can make significant. */
const MAX_SIGNIFICANT_DIGITS = 128;

/** Returns `value`, a string or a number, rounded away from zero as Kubernetes does. Undefined if it is no quantity. */
export function parseQuantity(value: unknown): Quantity | undefined {
  const text = typeof value === "number" || typeof value === "string" ? String(value).trim() : "";
  const [match, sign, whole = "", fraction = "", binary = "", decimal = "", exponent = 0] = QUANTITY.exec(text) ?? [];
  if (!match) return undefined;
  const digits = `${whole}${fraction}`.replace(/^0+/, "");
  if (digits === "") return 0n;
  const scale = Number(exponent) + 3 * DECIMAL_SUFFIXES.indexOf(decimal) - fraction.length;
  const magnitude = scaleDigits(digits, scale, 1024n ** BigInt(BINARY_SUFFIXES.indexOf(binary)));
  const clamped = binary && magnitude > MAX_BINARY_QUANTITY ? MAX_BINARY_QUANTITY : magnitude;
  return sign === "-" ? -clamped : clamped;
}

/** Returns `digits` × 10^`scale` × `factor`, rounded up. `digits` has no leading zero. */
function scaleDigits(digits: string, scale: number, factor: bigint): bigint {
  const wholeDigitCount = digits.length + scale;
  if (wholeDigitCount > MAX_DIGITS) return 10n ** BigInt(MAX_DIGITS);
  if (wholeDigitCount < -MAX_DIGITS) return 1n;
  // One more digit stands for all that are dropped, since they can only cause rounding up.
  const roundingDigit = Number(/[1-9]/.test(digits.slice(MAX_SIGNIFICANT_DIGITS)));
  const significant = `${digits.slice(0, MAX_SIGNIFICANT_DIGITS)}${roundingDigit}`;
  const shift = BigInt(wholeDigitCount - significant.length);
  const product = BigInt(significant) * factor;
  return shift >= 0n ? product * 10n ** shift : divideRoundingUp(product, 10n ** -shift);
}

function divideRoundingUp(dividend: bigint, divisor: bigint): bigint {
  return (dividend + divisor - 1n) / divisor;
}

/** Returns the non-negative `quantity`, rounded up to a whole number of units. */
export function roundUpQuantity(quantity: Quantity): Quantity {
  return divideRoundingUp(quantity, ONE_UNIT) * ONE_UNIT;
}

/** Returns the nearest number of units, for metrics and charts. */
export function quantityToNumber(quantity: Quantity): number {
  return Number(`${quantity}e-${NANO_DIGITS}`);
}

/** Returns exact text that `parseQuantity` reads. Only a number of bytes gets a suffix above 1, such as `Gi` or `G`. */
export function formatQuantity(quantity: Quantity, { isBytes = false } = {}): string {
  if (quantity === 0n) return "0";
  const decimalSuffixes = isBytes ? DECIMAL_SUFFIXES : DECIMAL_SUFFIXES.slice(0, UNIT_INDEX + 1);
  const decimal = formatWithSuffix(quantity, 1n, 1000n, decimalSuffixes);
  if (!isBytes || quantity % ONE_UNIT !== 0n || quantity > MAX_BINARY_QUANTITY) return decimal;
  const binary = formatWithSuffix(quantity, ONE_UNIT, 1024n, BINARY_SUFFIXES);
  return binary.endsWith("i") && binary.length <= decimal.length + 1 ? binary : decimal;
}

/** Uses the largest of `suffixes` that leaves an integer. The first stands for `firstUnit` nano-units. */
function formatWithSuffix(quantity: Quantity, firstUnit: bigint, base: bigint, suffixes: readonly string[]): string {
  const getUnit = (index: number): bigint => firstUnit * base ** BigInt(index);
  const index = suffixes.findLastIndex((_suffix, index) => quantity % getUnit(index) === 0n);
  return `${quantity / getUnit(index)}${suffixes[index]}`;
}

/** Returns an error at `path` if `value` is present, and is negative or not a quantity. */
export function validateQuantity(value: unknown, path: Path): FieldError[] {
  if (value === undefined || value === null) return [];
  const quantity = parseQuantity(value);
  if (quantity === undefined)
    return [createFieldError("FieldValueInvalid", path, "must be a quantity, such as 500m or 4Gi", value)];
  return quantity < 0n ? [createFieldError("FieldValueInvalid", path, "must not be negative", value)] : [];
}
