// Arithmetic on quantities by resource name. An absent name counts as zero.
import { asObject, formatResourceQuantity, parseQuantity, type Quantity } from "@classgate/policy";

export type Amounts = ReadonlyMap<string, Quantity>;

/** The JSON form of `Amounts`, such as `{"requests.cpu": "500m"}`. */
export type AmountsJson = Readonly<Record<string, string>>;

/** Returns the quantities of the map `json`. It omits what is not a quantity, or is negative. */
export function parseAmounts(json: unknown): Amounts {
  const amounts = new Map<string, Quantity>();
  for (const [name, value] of Object.entries(asObject(json))) {
    const quantity = parseQuantity(value);
    if (quantity !== undefined && quantity >= 0n) amounts.set(name, quantity);
  }
  return amounts;
}

export function formatAmounts(amounts: Amounts): AmountsJson {
  return Object.fromEntries(Array.from(amounts, ([name, quantity]) => [name, formatResourceQuantity(name, quantity)]));
}

function combineAmounts(operands: readonly Amounts[], combine: (a: Quantity, b: Quantity) => Quantity): Amounts {
  const result = new Map<string, Quantity>();
  for (const amounts of operands)
    for (const [name, quantity] of amounts) result.set(name, combine(result.get(name) ?? 0n, quantity));
  return result;
}

export function addAmounts(...operands: Amounts[]): Amounts {
  return combineAmounts(operands, (a, b) => a + b);
}

export function getMaxAmounts(...operands: Amounts[]): Amounts {
  // biome-ignore lint/complexity/useMathMinMax: Math.max throws for a bigint.
  return combineAmounts(operands, (a, b) => (a > b ? a : b));
}

/** Returns the difference for each name of `minuend`, and zero where it would be negative. */
export function subtractAmounts(minuend: Amounts, subtrahend: Amounts): Amounts {
  return new Map(
    Array.from(minuend, ([name, quantity]) => {
      const difference = quantity - (subtrahend.get(name) ?? 0n);
      return [name, difference > 0n ? difference : 0n];
    }),
  );
}
