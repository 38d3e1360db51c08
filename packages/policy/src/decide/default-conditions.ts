// Evaluates the kind table's `defaultUnless` and `defaultMatches`, which limit the objects that get a default.
import type { ClassKind } from "../kinds/kind.ts";
import type { ChosenDefault, Resolution } from "../resolve/resolution.ts";
import { meetsCondition, readClassFields } from "./class-fields.ts";
import type { EvaluationContext } from "./context.ts";

export function isExcludedFromDefault({ defaultUnless }: ClassKind, object: unknown): boolean {
  return defaultUnless?.some((condition) => meetsCondition(condition, object)) ?? false;
}

/** Returns true if the object's class of `resolution.kind` becomes `chosen`. */
export type DefaultPredicate = (resolution: Resolution, chosen: ChosenDefault) => boolean;

/** Compares `chosen` with the class of the other kind that `object` ends up with. `unknown` means that one is not cached. */
export function matchDefault(
  context: EvaluationContext,
  { kind, classes }: Resolution,
  chosen: ChosenDefault,
  object: unknown,
  getsDefault: DefaultPredicate,
): "match" | "mismatch" | "unknown" {
  if (kind.defaultMatches === undefined) return "match";
  const { field, otherKind, otherField } = kind.defaultMatches;
  const other = context.resolve(otherKind);
  const otherName =
    other.default && getsDefault(other, other.default)
      ? other.default.name
      : (readClassFields(otherKind.classFields, object).at(-1)?.name ?? other.classes.getInjectedDefault()?.name);
  if (typeof otherName !== "string" || otherName === "") return "mismatch";
  const value = classes.get(chosen.name)?.object[field];
  const otherValue = other.classes.get(otherName)?.object[otherField];
  if (value === undefined || otherValue === undefined) return "unknown";
  return value === otherValue ? "match" : "mismatch";
}
