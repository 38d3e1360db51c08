import { expect, test } from "vitest";
import { createFirstCallFilter, getRequestKey } from "./repeated-calls.ts";

const findings = [{ outcome: "violation", rule: "maxValue" }];
const createRequest = (operation, metadata, changes = {}) => ({
  uid: crypto.randomUUID(),
  operation,
  object: { metadata },
  oldObject: operation === "UPDATE" ? { metadata: { resourceVersion: "1" } } : null,
  userInfo: { username: "alice" },
  ...changes,
});
const create = createRequest("CREATE", { uid: "a" });
const update = createRequest("UPDATE", { uid: "a" });

test.for([
  ["the same create, a second later", create, createRequest("CREATE", { uid: "a" }), findings, 1000, false],
  ["another create", create, createRequest("CREATE", { uid: "b" }), findings, 0, true],
  ["the same create with other findings", create, create, [{ outcome: "refused" }], 0, true],
  ["a create with no UID", createRequest("CREATE", {}), createRequest("CREATE", {}), findings, 0, true],
  ["the same update in the same second", update, update, findings, 50, false],
  ["the same update in the next second", update, createRequest("UPDATE", { uid: "a" }), findings, 999, false],
  ["the same update, a second later", update, update, findings, 1000, true],
  ["another user's update", update, { ...update, userInfo: { username: "bob" } }, findings, 0, true],
])("%s is recorded again only if it is another request", ([_, first, second, secondFindings, now, expected]) => {
  const filterFirstCall = createFirstCallFilter();
  expect(filterFirstCall(first, { findings }, 900)).toBeDefined();
  expect(filterFirstCall(second, { findings: secondFindings }, 900 + now) !== undefined).toBe(expected);
});

const uid = crypto.randomUUID();

test.for([
  ["an allowed create", "CREATE", uid, "allowed", false],
  ["a create with a violation", "CREATE", uid, "violation", true],
  ["an allowed update", "UPDATE", uid, "allowed", true],
  ["a create with a malformed UID", "CREATE", `${uid}\r\n`, "allowed", true],
])("the key of %s is hashed only if the UID cannot identify it", ([, operation, objectUid, outcome, isHashed]) => {
  const key = getRequestKey(createRequest(operation, { uid: objectUid }), { findings: [{ outcome }] });
  expect(key !== objectUid).toBe(isHashed);
});
