import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { getPackageRoot } from "./mod.ts";

export const bundlePath = join(getPackageRoot(), "dist/classgate.js");
export const examplesDirectory = join(getPackageRoot(), "deploy/examples/tenants");

export interface RunOptions {
  cwd?: string;
  input?: string | Buffer;
  env?: Record<string, string>;
}

/** Runs `program` and returns its exit code and output. KUBECONFIG defaults to /dev/null, not the developer's cluster. */
export async function runProcess(program: string, args: string[], { cwd, input, env }: RunOptions = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, KUBECONFIG: "/dev/null", ...env } });
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code, stdout, stderr };
}

export function runClassgate(args: string[], options?: RunOptions) {
  return runProcess(process.execPath, [bundlePath, ...args], options);
}

export function createTemporaryDirectory(): string {
  return mkdtempSync(join(tmpdir(), "classgate-cli-"));
}

export function writeFiles(directory: string, files: Record<string, string | Buffer>): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

export function toYamlDocuments(...objects: object[]): string {
  return objects.map((object) => JSON.stringify(object)).join("\n---\n");
}

/** Returns the lines of `output`, with `|` between table cells. */
export function parseTableRows(output: string): string[] {
  return output.split("\n").map((line) => line.split(/ {3,}/).join("|"));
}
