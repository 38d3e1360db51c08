import { outcomes } from "./schemas.ts";

/** What a sink's filter may list: a subject's category, or its category and detail. */
export const topicNames = [
  "decision",
  ...outcomes.map((outcome) => `decision.${outcome}`),
  "policy",
  "policy.change",
  "policy.baseline",
  "preemption",
  "preemption.verified",
  "preemption.unverified",
  "gap",
] as const;

/** True if `topics` is empty or selects `subject`. `policy.baseline` includes the end of a baseline. */
export function matchesTopics(subject: string, topics: readonly string[]): boolean {
  if (topics.length === 0) return true;
  const [, , category = "", , detail = ""] = subject.split(".");
  return topics.includes(category) || topics.includes(`${category}.${detail.replace("baseline-end", "baseline")}`);
}
