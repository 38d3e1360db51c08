import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { lockDirectory, unlockDirectory } from "./directory-lock.ts";

function createTempDirectory() {
  const dir = mkdtempSync(join(tmpdir(), "classgate-directory-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

test("reusing a directory deletes the previous sandbox's files and keeps all others", () => {
  const dir = createTempDirectory();
  writeFileSync(join(dir, "notes.txt"), "mine");
  lockDirectory(dir);
  mkdirSync(join(dir, "etcd"));
  unlockDirectory(dir);
  lockDirectory(dir);
  expect(readdirSync(dir).sort()).toEqual(["notes.txt", "sandbox.pid"]);
});

test("a file that no sandbox created is never overwritten", () => {
  const dir = createTempDirectory();
  writeFileSync(join(dir, "kubeconfig"), "mine");
  expect(() => lockDirectory(dir)).toThrow(/would overwrite kubeconfig/);
  expect(existsSync(join(dir, "kubeconfig"))).toBe(true);
});

test("a directory that is in use is rejected", () => {
  const dir = lockDirectory(createTempDirectory());
  expect(() => lockDirectory(dir)).toThrow(`Another sandbox (process ${process.pid})`);
});
