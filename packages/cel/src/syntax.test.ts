import * as fc from "fast-check";
import { expect, test } from "vitest";
import { allOf, anyOf, FALSE, ifElse, isIn, not, selectPath, TRUE, toLiteral } from "./syntax.ts";

test.for([
  [allOf([]), TRUE],
  [allOf(["a", TRUE, "a"]), "a"],
  [allOf(["a", FALSE]), FALSE],
  [anyOf(["a", FALSE, "b"]), "(a || b)"],
  [not(isIn("a", [])), TRUE],
  [ifElse("a", "b", FALSE), "(a && b)"],
  [ifElse(FALSE, "b", "c"), "c"],
  [selectPath("object", ["metadata", 'a"b']), 'object.?metadata[?"a\\"b"]'],
])("%s is folded to %s", ([actual, expected]) => expect(actual).toBe(expected));

test("no text can end its string literal early", () => {
  const isOneLiteral = (text) => /^"([^"\\\n\r]|\\["\\bfnrt]|\\u00[01][0-9a-f])*"$/.test(toLiteral(text));
  fc.assert(fc.property(fc.string({ unit: "binary" }), isOneLiteral), { seed: 26 });
  fc.assert(fc.property(fc.string({ unit: "binary-ascii" }), isOneLiteral), { seed: 26 });
});

test.for([["a\ud83d"], [["a", "\udc00"]], [{ "\ud83d": 1 }]])("a lone surrogate is refused: %j", ([value]) => {
  expect(() => toLiteral(value)).toThrow(/is not well-formed Unicode/);
});
