import { expect, test } from "vitest";
import { getVictimKey } from "./store.ts";

const victim = { namespace: "gas", pod: "web", uid: "victim-uid" };
const original = { verified: true, eventUid: "original", victim };

test.each([
  ["the same pod", { verified: true, victim }, true],
  ["the same pod, unverified", { verified: false, victim }, false],
  ["its UID in another namespace", { verified: true, victim: { ...victim, namespace: "oil" } }, false],
  ["its UID under another name", { verified: true, victim: { ...victim, pod: "other" } }, false],
])("whether a second Event that names %s is a duplicate", (_title, fields, expected) => {
  expect(getVictimKey({ eventUid: "second", ...fields }) === getVictimKey(original)).toBe(expected);
});
