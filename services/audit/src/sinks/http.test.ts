import { expect, test } from "vitest";
import { parseRetryAfter } from "./http.ts";

test.each([
  [null, 0],
  ["soon", 0],
  ["-5", 0],
  ["7", 7000],
  ["Wed, 03 Mar 2027 00:00:30 GMT", 30_000],
  ["Tue, 02 Mar 2027 00:00:00 GMT", 0],
  ["99999999999999999999", 3600_000],
])("Retry-After %j", (header, ms) => {
  expect(parseRetryAfter(header, Date.UTC(2027, 2, 3))).toBe(ms);
});
