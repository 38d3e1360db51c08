import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sinkNames } from "./sink-names.ts";

const readManualPage = (page) => readFileSync(new URL(`../../../docs/${page}.md`, import.meta.url), "utf8");

test.for(sinkNames)("the manual describes the sink %s", (name) => {
  expect(readManualPage("audit")).toContain(`\n**${name}**`);
  expect(readManualPage("configuration").match(/^\| `CLASSGATE_SINKS`.*/m)[0]).toContain(`\`${name}\``);
});
