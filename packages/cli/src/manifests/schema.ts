// Resolves plain scalars as kubectl does: YAML 1.1 booleans and Go numbers. Dates and 1:30 stay strings, and unknown
// tags are ignored.
import { DEFAULT_SCHEMA, FAILSAFE_SCHEMA, Type } from "js-yaml";

export const MERGE_TAG = "tag:yaml.org,2002:merge";

const NULLS = new Set<unknown>([null, "", "~", "null", "Null", "NULL"]);
const BOOLEANS = new Map<unknown, boolean>([
  ..."y Y yes Yes YES true True TRUE on On ON".split(" ").map((word) => [word, true] as const),
  ..."n N no No NO false False FALSE off Off OFF".split(" ").map((word) => [word, false] as const),
]);
const NUMBER_START = /^[-+.\d]/;
const NUMBER = /^[-+]?(?:0x[\da-f]+|0o[0-7]+|0b[01]+|(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?)$/i;

/** Returns NaN if `text` is not a number or overflows a float, such as the commit hash 1e41234. */
function toNumber(text: unknown): number {
  if (typeof text !== "string" || !NUMBER_START.test(text)) return Number.NaN;
  const digits = text.replaceAll("_", "");
  if (!NUMBER.test(digits)) return Number.NaN;
  const magnitude = Number(digits.replace(/^[-+]/, "").replace(/^0(?=[0-7]+$)/, "0o"));
  if (!Number.isFinite(magnitude)) return Number.NaN;
  return digits.startsWith("-") ? -magnitude : magnitude;
}

function createScalarType(
  name: string,
  resolve: (text: unknown) => boolean,
  construct: (text: string) => unknown,
): Type {
  return new Type(`tag:yaml.org,2002:${name}`, { kind: "scalar", resolve, construct });
}

function createNumberType(name: string): Type {
  return createScalarType(name, (text) => !Number.isNaN(toNumber(text)), toNumber);
}

export const kubectlSchema = FAILSAFE_SCHEMA.extend({
  implicit: [
    createScalarType("null", NULLS.has.bind(NULLS), () => null),
    createScalarType("bool", BOOLEANS.has.bind(BOOLEANS), BOOLEANS.get.bind(BOOLEANS)),
    createNumberType("float"),
    createScalarType("merge", (text) => text === "<<", String),
  ],
  explicit: [
    createNumberType("int"),
    createScalarType("binary", Boolean, (text) => Buffer.from(text, "base64").toString()),
    ...(["scalar", "sequence", "mapping"] as const).map((kind) => new Type("", { kind, multi: true })),
  ],
});

/** For serialization: also quotes strings that only Go parses as numbers, such as 1_000. */
export const dumpSchema = DEFAULT_SCHEMA.extend({ implicit: [createNumberType("go-number")] });
