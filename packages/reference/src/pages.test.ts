import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generateReferencePages } from "./mod.ts";

const directory = new URL("../../../docs/reference/", import.meta.url);
const pages = generateReferencePages();

test("docs/reference is what `npm run generate` writes", () => {
  const stored = readdirSync(directory).map((name) => [name, readFileSync(new URL(name, directory), "utf8")]);
  expect(Object.fromEntries(stored)).toEqual(Object.fromEntries(pages));
});

test.for([
  ["commands.md", "--priority-class <NAME>"],
  ["commands.md", "classgate test tests/ -o junit > report.xml"],
  ["crds.md", "| `spec.references[].when.equals` | string |"],
  ["crds.md", "| `spec.ingressOptions.allowedClasses` | [Block](#block) |"],
  ["crds.md", "| `priorityClasses`, `workloadPriorityClasses` |"],
  ["values.md", "| `global.nats.replicas` | `3` |"],
  ["values.md", "| `admission.autoscaling.enabled` | `false` |"],
  ["values.md", "| `replicas` | `2`<br>`certificates`: `1` |"],
])("%s contains %s", ([name, text]) => {
  expect(pages.get(name)).toContain(text);
});

test("the command reference omits the commands of the chart's hooks", () => {
  expect(pages.get("commands.md")).not.toContain("remove-webhooks");
});
