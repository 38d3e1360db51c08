import * as fc from "fast-check";
import { RE2JS } from "re2js";
import { expect, test } from "vitest";
import { getRegexError, matchesRegex } from "./regex.ts";
import { estimateRegexCost } from "./regex-cost.ts";

const LABEL = "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?";
const names = Array.from({ length: 450 }, (_, index) => `tier-${index + 100}`);

test.each([
  ["^tier-", "tier-gold", "my-tier-gold"],
  ["ol", "gold", "silver"],
  ["(?i)^GOLD$", "gold", "golden"],
  ["(?i)^[a-z0-9-]{1,253}$", "Gold", "a.b"],
  [`^${LABEL}(\\.${LABEL}){0,3}$`, "a.b-c.d", "a..b"],
  ["^[\\pL\\pN-]{1,63}$", "gold-1", "a.b"],
  ["(?i)^[à-ÿa-z]+$", "gold", "g1"],
  ["^.{1,1000}$", "a", ""],
  ["^\\Qa{1000}{1000}\\E|[{1000}]{2}", "10", "a1"],
  ["^(?P<tier>[[:alpha:]]+)-\\d{2,}$", "gold-10", "gold-1"],
  [`^(${names.join("|")})$`, "tier-549", "tier-550"],
])("an ordinary regex is accepted and matches: %#", (regex, matching, other) => {
  expect(getRegexError(regex)).toBeUndefined();
  expect([matchesRegex(regex, matching), matchesRegex(regex, other)]).toEqual([true, false]);
});

test.each([
  ["counted repeats", "a{1000}".repeat(580)],
  ["a repeated group", `(${"a".repeat(1000)}){1000}`],
  ["nested repeats", `(((${"a".repeat(100)}){10}){10}){10}`],
  ["optional repeats, which are slow to match", "(.?){1000}".repeat(4)],
  ["a repeat after flags", `(${"a".repeat(1000)})(?i){1000}`],
  ["a repeat after an empty quotation", `(${"a".repeat(1000)})\\Q\\E{1000}`],
  ["repeats after a range that ends in a bracket", `[A-[:alpha:]${"a{1000}".repeat(500)}]`],
  ["wide ranges that ignore case", `(?i)${"[B-\\x{1E942}]".repeat(300)}`],
  ["the same as characters, repeated no times", `(?si:[${"B-\u{1E942}".repeat(300)}]){0}`],
  ["the same before a syntax error", `(?i)([${"B-\u{1E942}".repeat(300)}`],
  ["many Unicode classes", `(?i)[${"\\pL".repeat(1000)}]`],
  ["a repeated Unicode class", "^\\p{L}{990}$"],
  ["a count that overflows a number", `a{${"9".repeat(400)},${"9".repeat(400)}}`],
])("%s: rejected by cost, and matches nothing", (_, regex) => {
  expect(getRegexError(regex)).toMatch(/^costs more than 5000 instructions/);
  expect(matchesRegex(regex, "a")).toBe(false);
});

test.each(["(", "a)", "[a", "[", "(?=a)", "(a)\\1", "a{1001}", "a**", "\\", "\\p{Nope}"])("%s is not RE2", (regex) => {
  expect(getRegexError(regex)).toMatch(/^must be an RE2 expression: /);
});

test("lengths are bounded", () => {
  expect([getRegexError("a".repeat(4096)), getRegexError("a".repeat(4097))]).toEqual([
    undefined,
    "at most 4096 characters",
  ]);
  expect([matchesRegex(".", "a".repeat(253)), matchesRegex(".", "a".repeat(254))]).toEqual([true, false]);
});

test("the cost is never below the size of the program", async () => {
  const atoms = String.raw`a bc . ^ $ | [ [^ ] - A-[ [:alpha:] : \] \\ \( \d \pN \x{41} \x5d \101 \Q \E (?i) { } ,`;
  const repeats = "* + ? *? {0} {7} {3,} {0,} {2,9} {07} {,5}";
  const { regex } = fc.letrec((tie) => ({
    item: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...atoms.split(" ")),
      fc.tuple(tie("item"), fc.constantFrom(...repeats.split(" "))).map((parts) => parts.join("")),
      fc.tuple(fc.constantFrom("(", "(?:", "(?i:"), tie("regex")).map(([open, inner]) => `${open}${inner})`),
    ),
    regex: fc.array(tie("item"), { maxLength: 5 }).map((items) => items.join("")),
  }));
  const property = fc.property(regex, (text) => {
    fc.pre(getRegexError(text) === undefined);
    expect(estimateRegexCost(text)).toBeGreaterThanOrEqual(RE2JS.compile(text).programSize());
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});
