import { expect, test } from "vitest";
import { OutageDetector } from "./outage-detector.ts";

const listed = undefined;
const failing = { reason: "403" };
const hanging = {};

// Each step is the time in seconds, the kind's state, and whether the rest of the policy is being watched.
test.each<[string, [number, object | undefined, boolean][], (string | undefined)[]]>([
  [
    "a kind that keeps failing is reported once",
    [
      [0, failing, true],
      [4, failing, true],
      [9, failing, true],
    ],
    ["403"],
  ],
  [
    "an outage ends when the kind is listed",
    [
      [0, failing, true],
      [4, failing, true],
      [5, listed, true],
    ],
    ["403", undefined],
  ],
  [
    "short failures do not add up",
    [
      [0, failing, true],
      [3, listed, true],
      [4, failing, true],
      [7, failing, true],
    ],
    [],
  ],
  [
    "a slow list has a longer timeout",
    [
      [0, hanging, true],
      [14, hanging, true],
    ],
    [],
  ],
  [
    "a list with no response times out",
    [
      [0, hanging, true],
      [15, hanging, true],
    ],
    ["the API server does not respond"],
  ],
  [
    "a list may take any time while its pages keep arriving",
    [
      [0, hanging, true],
      [20, { pageAt: 10_000 }, true],
      [60, { pageAt: 50_000 }, true],
    ],
    [],
  ],
  [
    "a list times out when its pages stop arriving",
    [
      [0, hanging, true],
      [25, { pageAt: 10_000 }, true],
    ],
    ["the API server does not respond"],
  ],
  [
    "a list that always fails after some pages is an outage",
    [
      [0, failing, true],
      [4, { pageAt: 4000 }, true],
      [5, failing, true],
    ],
    ["403"],
  ],
  [
    "an unreachable API server starts no outage",
    [
      [0, failing, false],
      [600, failing, false],
      [601, failing, true],
    ],
    [],
  ],
  [
    "an unreachable API server ends no outage",
    [
      [0, failing, true],
      [4, failing, true],
      [5, failing, false],
    ],
    ["403"],
  ],
])("%s", (_, steps, expected) => {
  const reported: (string | undefined)[] = [];
  const outages = new OutageDetector((_resource, reason) => reported.push(reason));
  for (const [seconds, unlisted, othersListed] of steps)
    outages.check("things", { unlisted }, othersListed, seconds * 1000);
  expect(reported).toEqual(expected);
});
