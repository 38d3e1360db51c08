// Users' regexes. Each is compiled only if its estimated cost is small, so any is accepted or rejected in milliseconds.
import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";
import { MAX_NAME_LENGTH } from "./fields/names.ts";
import { estimateRegexCost } from "./regex-cost.ts";
import { escapeUnprintable } from "./text.ts";

export const regexLimits = {
  length: 4_096,
  /** A match takes at most this many steps for each character of the name. A plain list of names always fits. */
  cost: 5_000,
} as const;

const MIN_PROGRAM_SIZE = 100;

/** Sized by cost, since a program takes from ten kilobytes to several megabytes. */
const programs = new LRUCache<string, RE2JS>({ maxSize: 4 * regexLimits.cost });

/** Returns the compiled `regex`, or an error message. */
function compileRegex(regex: string): RE2JS | string {
  const cached = programs.get(regex);
  if (cached) return cached;
  if (regex.length > regexLimits.length) return `at most ${regexLimits.length} characters`;
  const cost = estimateRegexCost(regex);
  if (!(cost <= regexLimits.cost)) {
    return `costs more than ${regexLimits.cost} instructions: use fewer counted repeats, Unicode classes or wide ranges`;
  }
  try {
    const program = RE2JS.compile(regex);
    programs.set(regex, program, { size: Math.max(cost, MIN_PROGRAM_SIZE) });
    return program;
  } catch (error) {
    return `must be an RE2 expression: ${escapeUnprintable((error as Error).message.slice(0, 200))}`;
  }
}

/** Returns the reason why `regex` is invalid, as the detail of a field error, or undefined if it is valid. */
export function getRegexError(regex: string): string | undefined {
  const program = compileRegex(regex);
  return typeof program === "string" ? program : undefined;
}

/** True if `regex` matches anywhere in `name`. An invalid regex matches nothing, so call `getRegexError` first. */
export function matchesRegex(regex: string, name: string): boolean {
  // An annotation can hold a far longer "name", which would only cost time and memory.
  if (name.length > MAX_NAME_LENGTH) return false;
  const program = compileRegex(regex);
  // `test` would build a DFA lazily, and retain up to 8 MiB of it for each regex.
  return typeof program !== "string" && program.matcher(name).find();
}
