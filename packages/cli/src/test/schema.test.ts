import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generateClassTestSchema } from "./schema.ts";

test("docs/classtest.schema.json is what `npm run generate` writes", () => {
  const stored = readFileSync(new URL("../../../../docs/classtest.schema.json", import.meta.url), "utf8");
  expect(stored).toBe(generateClassTestSchema());
});
