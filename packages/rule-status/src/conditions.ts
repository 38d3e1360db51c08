import { asList, asObject, asString, formatTruncatedList } from "@classgate/policy";

export interface Condition {
  type: string;
  status: "True" | "False";
  reason: string;
  message: string;
  observedGeneration: number;
  lastTransitionTime: string;
}

/** The input from which every status is computed. */
export interface StatusInput {
  readonly generation: number;
  /** The status as it is stored. */
  readonly stored: unknown;
  /** Whether the routes reflect this generation, or need not. */
  readonly isApplied: boolean;
  /** Why this generation has no match conditions. */
  readonly routeError?: string | undefined;
  /** In milliseconds. */
  readonly now: number;
}

const MAX_LISTED_ITEMS = 10;

/** Returns a condition with `fields`. It keeps the stored transition time unless its status has changed. */
export function buildCondition(
  input: StatusInput,
  fields: Pick<Condition, "type" | "status" | "reason" | "message">,
): Condition {
  const previous = asList(asObject(input.stored).conditions)
    .map(asObject)
    .find(({ type, status }) => type === fields.type && status === fields.status);
  const lastTransitionTime = asString(previous?.lastTransitionTime) || formatTimestamp(input.now);
  return { ...fields, observedGeneration: input.generation, lastTransitionTime };
}

/** Returns the `Ready` condition. `problems` has messages by reason, most severe first. Without any, it has `readyMessage`. */
export function buildReadyCondition(
  input: StatusInput,
  problems: Record<string, readonly string[]>,
  readyMessage = "",
): Condition {
  const pending = input.isApplied ? [] : ["the routes service has not applied this generation"];
  const unroutable = input.routeError ? [`every create that it covers calls the webhook: ${input.routeError}`] : [];
  const failures = Object.entries({ ...problems, Unroutable: unroutable, RoutesPending: pending }).filter(
    ([, messages]) => messages.length > 0,
  );
  const messages = failures.flatMap(([, texts]) => texts);
  return buildCondition(input, {
    type: "Ready",
    status: failures.length === 0 ? "True" : "False",
    reason: failures[0]?.[0] ?? "Reconciled",
    message: formatList(messages, "; ") || readyMessage,
  });
}

export function formatList(items: readonly string[], separator = ", "): string {
  return formatTruncatedList(items, MAX_LISTED_ITEMS, { separator });
}

export function formatTimestamp(ms: number): string {
  return new Date(ms).toISOString().replace(/\.\d+/, "");
}
