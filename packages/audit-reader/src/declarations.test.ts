import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { generateDeclarations, tsc } from "./declarations.ts";

const docs = new URL("../../../docs/", import.meta.url);

test("api.d.ts is what `npm run generate` writes, and types the manual's subscriber with nothing else installed", async () => {
  const text = readFileSync(new URL("api.d.ts", import.meta.url), "utf8");
  expect(text).toBe(await generateDeclarations());

  const cwd = mkdtempSync(join(tmpdir(), "classgate-subscriber-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const [, example] = /```ts\n(.*?)```/s.exec(readFileSync(new URL("audit.md", docs), "utf8"));
  const misuse = "// @ts-expect-error\nfor await (const { data } of subscribe(connection)) data.requested;";
  writeFileSync(join(cwd, "api.d.ts"), text);
  writeFileSync(join(cwd, "main.mts"), example.replace("classgate/subscribe", "./api.js") + misuse);
  expect(spawnSync(tsc, ["--noEmit", "--strict", "main.mts"], { cwd, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "",
  });
}, 60_000);
