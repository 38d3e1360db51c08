import { expect, test } from "vitest";
import { parseTime } from "./time.ts";

const now = Date.parse("2027-03-03T12:00:00Z");

test.each([
  ["90s", "2027-03-03T11:58:30.000Z"],
  ["1h30m", "2027-03-03T10:30:00.000Z"],
  ["1.5d", "2027-03-02T00:00:00.000Z"],
  ["99999999999w", "1970-01-01T00:00:00.000Z"],
  ["2027-03-01", "2027-03-01T00:00:00.000Z"],
  ["2027-03-01T14:00+01:00", "2027-03-01T13:00:00.000Z"],
  ["2027-03-01T14:00:00.123456789Z", "2027-03-01T14:00:00.123Z"],
])("%s is %s", (text, time) => {
  expect(parseTime("--since", text, now).toISOString()).toBe(time);
});

test.each(["5", "-5m", "5ms", "3 March", "03/04/2027", "2027-02-30", "2027-03-01T14:00:00"])(
  "%s is rejected",
  (text) => {
    expect(() => parseTime("--since", text, now)).toThrow(/^--since must be a duration/);
  },
);
