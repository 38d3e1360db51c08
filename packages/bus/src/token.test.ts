import * as fc from "fast-check";
import { expect, test } from "vitest";
import { encodeSubjectToken } from "./token.ts";

test.each([
  ["oil-prod_1", "oil-prod_1"],
  ["a..b", "a=2E=2Eb"],
  ["", "="],
  ["* >", "=2A=20=3E"],
  ["é=", "=C3=A9=3D"],
])("%j becomes %s", (text, expected) => {
  expect(encodeSubjectToken(text)).toBe(expected);
});

test("any text becomes one valid token, which decodes to the original", async () => {
  const property = fc.property(fc.string({ unit: "grapheme", minLength: 1 }), (text) => {
    expect(encodeSubjectToken(text)).toMatch(/^[\w=-]+$/);
    expect(decodeURIComponent(encodeSubjectToken(text).replaceAll("=", "%"))).toBe(text);
  });
  await fc.assert(property, { seed: 3 });
});
