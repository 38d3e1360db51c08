import { toEntry } from "@classgate/policy";
import { expect, test } from "vitest";
import { AuthorTracker, extractEdit } from "./authors.ts";

const resource = { group: "capsule.clastix.io", resource: "tenants" };
const createTenant = (generation, name, metadata = {}) => ({
  metadata: { name: "oil", uid: "u1", generation, ...metadata },
  spec: { priorityClasses: { allowed: [name] } },
});
const [first, second, conflicting, third] = [
  createTenant(1, "a"),
  createTenant(2, "b"),
  createTenant(2, "c"),
  createTenant(3, "d"),
];
const createRequest = (username, oldObject, object, at = 0, rest = {}) => ({
  userInfo: { username },
  oldObject,
  object,
  at,
  ...rest,
});

test.each([
  ["a create", [createRequest("ann", null, first)], [null, first], "ann"],
  ["an update", [createRequest("ann", first, second)], [first, second], "ann"],
  [
    "a retried update",
    [createRequest("ann", first, second), createRequest("ann", first, second, 10)],
    [first, second],
    "ann",
  ],
  ["a deletion that waited for a finalizer", [createRequest("ann", first, null)], [createTenant(2, "a"), null], "ann"],
  ["an edit that was not announced", [], [first, second], null],
  ["a dry run", [createRequest("eve", first, second, 0, { dryRun: true })], [first, second], null],
  [
    "an equal dry run",
    [createRequest("eve", first, second, 0, { dryRun: true }), createRequest("ann", first, second)],
    [first, second],
    "ann",
  ],
  [
    "another edit of that generation",
    [createRequest("ann", first, second), createRequest("eve", first, conflicting)],
    [first, second],
    "ann",
  ],
  ["a create of another uid", [createRequest("eve", null, createTenant(1, "a", { uid: "u2" }))], [null, first], null],
  [
    "two edits seen as one",
    [createRequest("ann", first, second), createRequest("bob", second, third)],
    [first, third],
    null,
  ],
  [
    "equal edits of two users",
    [createRequest("eve", first, second, -50_000), createRequest("ann", first, second)],
    [first, second],
    null,
  ],
  [
    "an equal edit long ago",
    [createRequest("eve", first, second, -61_000), createRequest("ann", first, second)],
    [first, second],
    "ann",
  ],
  ["an edit that was not stored in time", [createRequest("eve", first, second, -6000)], [first, second], null],
  [
    "a second deletion",
    [createRequest("eve", createTenant(2, "a", { deletionTimestamp: "x" }), null)],
    [createTenant(2, "a"), null],
    null,
  ],
])("the author after %s", (_name, requests, change, author) => {
  const authors = new AuthorTracker();
  for (const request of requests) {
    const edit = extractEdit({ resource, ...request }, "team");
    if (edit) authors.add(edit, request.at);
  }
  const [previous, current] = change.map((object) => (object ? toEntry("tenants", object, "team") : undefined));
  expect(authors.getAuthor("tenants", previous, current, 100)).toBe(author);
});

test.each([
  { group: "example.com", resource: "tenants" },
  { group: "scheduling.k8s.io", resource: "priorityclasses" },
])("an edit of %j is not announced", (other) => {
  expect(extractEdit({ resource: other, ...createRequest("ann", first, second) }, "team")).toBeUndefined();
});
