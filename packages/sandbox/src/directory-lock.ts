import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const PID_FILE = "sandbox.pid";
const SANDBOX_ENTRIES = [
  "sandbox.json",
  "kubeconfig",
  "ca.crt",
  "review.json",
  "values.json",
  "values",
  "bus",
  "chart",
  "deno",
  "etcd",
  "logs",
  "pki",
  "pods",
];

/** Locks `requested`, or a temporary directory, and deletes only a previous sandbox's files in it. Returns its path. */
export function lockDirectory(requested: string | undefined): string {
  if (requested === undefined) return realpathSync(mkdtempSync(join(tmpdir(), "classgate-")));
  // Deno's permission flags are comma-separated, and NATS's configuration quotes paths.
  if (/[,"\\]/.test(requested))
    throw new Error(`The sandbox's directory ${requested} cannot have a comma, quote or backslash in its path.`);
  mkdirSync(requested, { recursive: true, mode: 0o700 });
  const dir = realpathSync(requested);
  const existingEntries = SANDBOX_ENTRIES.filter((name) => existsSync(join(dir, name)));
  if (existsSync(join(dir, PID_FILE))) {
    const pid = Number(readFileSync(join(dir, PID_FILE), "utf8"));
    if (isAlive(pid))
      throw new Error(`Another sandbox (process ${pid}) is using ${dir}. Stop it, or choose another directory.`);
  } else if (existingEntries.length > 0) {
    throw new Error(`The sandbox would overwrite ${existingEntries.join(", ")} in ${dir}. Choose another directory.`);
  }
  writeFileSync(join(dir, PID_FILE), String(process.pid));
  for (const name of existingEntries) rmSync(join(dir, name), { recursive: true, force: true });
  return dir;
}

/** Unlocks `dir` for another sandbox. The logs are kept. */
export function unlockDirectory(dir: string): void {
  if (existsSync(join(dir, PID_FILE))) writeFileSync(join(dir, PID_FILE), "");
}

function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}
