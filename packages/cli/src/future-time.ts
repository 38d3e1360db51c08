import { parseTime } from "./events/time.ts";

/** Returns the value `text` of `flag` in epoch milliseconds. A duration is added to `now`. */
export function parseFutureTime(flag: string, text: string, now = Date.now()): number {
  const time = parseTime(flag, text, now).getTime();
  return /^\d{4}-/.test(text) ? time : now + (now - time);
}
