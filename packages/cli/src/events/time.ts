import { quote } from "@classgate/policy";
import * as z from "zod";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3600_000, d: 86_400_000, w: 604_800_000 };
const DURATION_COMPONENT = /(\d+(?:\.\d+)?)([smhdw])/g;
// A time of day with no zone is rejected, since the client and the cluster are often in different zones.
const dateSchema = z.union([
  z.iso.date(),
  z.iso.datetime({ offset: true }),
  z.iso.datetime({ offset: true, precision: -1 }),
]);

/** Parses `text` as a date, or as a duration before `now` in kubectl's format (1h30m) plus days and weeks. */
export function parseTime(flag: string, text: string, now = Date.now()): Date {
  if (dateSchema.safeParse(text).success) return new Date(text);
  if (text.replace(DURATION_COMPONENT, "") !== "") {
    const forms = "a duration such as 15m or 7d, or a date such as 2027-03-03 or 2027-03-03T14:00:00Z";
    throw new Error(`${flag} must be ${forms}, but is ${quote(text)}`);
  }
  const durationMs = [...text.matchAll(DURATION_COMPONENT)].reduce(
    (sum, [, count, unit = ""]) => sum + Number(count) * (UNIT_MS[unit] ?? 0),
    0,
  );
  return new Date(Math.max(0, now - durationMs));
}

/** Returns an ISO timestamp without its fraction of a second. */
export function truncateToSeconds(time: string): string {
  return time.replace(/\.\d+Z$/, "Z");
}
