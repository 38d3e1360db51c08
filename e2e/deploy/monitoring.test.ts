import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { createTemporaryDirectory, runProcess, writeFiles } from "../harness/cli.ts";
import { findPrograms } from "../harness/mod.ts";
import { alerts, dashboardQueries, panels } from "./monitoring.ts";

let promtool: string;
beforeAll(async () => {
  ({ promtool } = await findPrograms(["promtool"]));
});

async function expectPromtoolSuccess(...args: string[]): Promise<void> {
  const { code, stdout, stderr } = await runProcess(promtool, args);
  expect(code, stdout + stderr).toBe(0);
}

test("the alerts fire as alerts.test.yaml specifies", async () => {
  await expectPromtoolSuccess("test", "rules", join(import.meta.dirname, "alerts.test.yaml"));
});

test("each alert has a section with text in the runbook, and a case in alerts.test.yaml", () => {
  const readText = (path) => readFileSync(join(import.meta.dirname, path), "utf8");
  const names = new Set(alerts.map(({ alert }) => alert));
  expect(new Set(readText("../../docs/runbook.md").match(/(?<=^### )Classgate\w+(?=\n\n[^#\s])/gm))).toEqual(names);
  expect(new Set(readText("alerts.test.yaml").match(/(?<=alertname: )\w+/g))).toEqual(names);
});

test("each panel has a description and its own id", () => {
  expect(panels.filter(({ description }) => !description?.trim()).map(({ title }) => title)).toEqual([]);
  expect(new Set(panels.map(({ id }) => id)).size).toBe(panels.length);
});

test("Prometheus parses the dashboard's queries", async () => {
  const rules = dashboardQueries.map((expr, index) => ({ record: `query_${index}`, expr }));
  const text = JSON.stringify({ groups: [{ name: "dashboard", rules }] });
  const directory = writeFiles(createTemporaryDirectory(), { "dashboard.yaml": text });
  onTestFinished(() => rmSync(directory, { recursive: true }));
  await expectPromtoolSuccess("check", "rules", join(directory, "dashboard.yaml"));
});
