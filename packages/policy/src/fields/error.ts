import type { Path } from "../json.ts";
import { quote } from "../text.ts";
import { formatFieldPath } from "./path.ts";

const MESSAGE_PREFIXES = {
  FieldValueInvalid: "Invalid value",
  FieldValueRequired: "Required value",
  FieldValueForbidden: "Forbidden",
  FieldValueDuplicate: "Duplicate value",
  FieldValueNotSupported: "Unsupported value",
  FieldValueTypeInvalid: "Invalid value",
  FieldValueTooLong: "Too long",
  FieldValueTooMany: "Too many",
} as const;

/** One entry of a 422's `details.causes`, where `type` is called `reason`. */
export interface FieldError {
  type: keyof typeof MESSAGE_PREFIXES;
  field: string;
  /** The text after the field path: `Invalid value: "a b": must be a DNS subdomain`. */
  message: string;
}

/** Returns an error at `path` in Kubernetes' format. The message includes `value` if it is a scalar. */
export function createFieldError(type: FieldError["type"], path: Path, detail: string, value?: unknown): FieldError {
  const isScalar = typeof value === "number" || typeof value === "boolean";
  const formattedValue = typeof value === "string" ? quote(value) : isScalar ? String(value) : "";
  return {
    type,
    field: formatFieldPath(path),
    message: [MESSAGE_PREFIXES[type], formattedValue, detail].filter(Boolean).join(": "),
  };
}

const NULL_DETAIL = "the key has no value (null): set a value, or remove the key to remove its restriction";

export function createNullError(path: Path): FieldError {
  return createFieldError("FieldValueRequired", path, NULL_DETAIL);
}

export function isNullError({ message }: FieldError): boolean {
  return message.endsWith(NULL_DETAIL);
}

export function describeFieldError({ field, message }: FieldError): string {
  return field === "" ? message : `${field}: ${message}`;
}
