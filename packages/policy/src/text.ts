// The API server drops a warning that contains a control character, and terminals interpret them.
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\u2028\u2029]/gu;
const NON_ASCII = /[^ -~]/;
const MAX_QUOTE_LENGTH = 256;

/** Returns `text` escaped for a warning, a log line or a terminal. */
export function escapeUnprintable(text: string): string {
  if (!NON_ASCII.test(text)) return text;
  return text.replace(UNPRINTABLE, (character) => `\\u${character.codePointAt(0)?.toString(16).padStart(4, "0")}`);
}

/** Returns a user's `text` quoted and escaped, and truncated if it is longer than any name. */
export function quote(text: string): string {
  return escapeUnprintable(
    JSON.stringify(text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}...` : text),
  );
}

/** Returns the first `maxCount` of `items`, followed by the number of the `total` that are omitted. */
export function formatTruncatedList(
  items: readonly string[],
  maxCount: number,
  { total = items.length, separator = ", " } = {},
): string {
  const shown = items.slice(0, maxCount);
  return [...shown, ...(total > shown.length ? [`and ${total - shown.length} more`] : [])].join(separator);
}

/** Returns the epoch milliseconds `time` in RFC 3339 format, without a fraction that is zero. */
export function formatTime(time: number): string {
  return new Date(time).toISOString().replace(".000", "");
}
