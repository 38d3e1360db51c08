import { expect, test } from "vitest";
import { matchesTopics } from "./topics.ts";

test.each([
  ["decision.oil.refused", [], true],
  ["decision.oil.refused", ["decision"], true],
  ["decision.oil.refused", ["gap", "decision.refused"], true],
  ["decision.oil.defaulted", ["decision.refused"], false],
  ["decision.gap.defaulted", ["gap"], false],
  ["policy.=.baseline-end", ["policy.baseline"], true],
  ["policy.=.baseline-end", ["policy.change"], false],
  ["preemption.==lab.unverified", ["preemption.verified"], false],
])("the subject %s matches the topics %j: %s", (subject, topics, expected) => {
  expect(matchesTopics(`classgate.audit.${subject}`, topics)).toBe(expected);
});
