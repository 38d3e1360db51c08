import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { classKinds } from "./table.ts";

test("every kind in this directory is in the table", () => {
  const modules = Object.values(import.meta.glob(["./*.ts", "!./*.test.ts"], { eager: true }));
  const kinds = modules.flatMap(Object.values).filter((value) => value.tenantPaths);
  expect(new Set(classKinds)).toEqual(new Set(kinds));
});

test.for(classKinds)("the manual has a row for $key", ({ tenantPaths: [path] }) => {
  const manual = readFileSync(new URL("../../../../docs/tenant.md", import.meta.url), "utf8");
  expect(manual).toContain(`\n| \`${path.join(".")}\` |`);
});
