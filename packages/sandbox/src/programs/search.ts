import { execFile } from "node:child_process";
import { promisify } from "node:util";
import satisfies from "semver/functions/satisfies.js";
import which from "which";
import type { ProgramRequirement } from "./catalog.ts";

/** Returns the version that `file` reports, or "" if it reports none or does not run. */
export async function getProgramVersion(file: string, versionArguments: readonly string[]): Promise<string> {
  try {
    const options = { timeout: 30_000, env: { ...process.env, KUBECONFIG: "/dev/null" } };
    const { stdout, stderr } = await promisify(execFile)(file, versionArguments, options);
    // gcloud's kubectl is only a dispatcher to versions that may not be installed.
    if (stdout.includes("-dispatcher")) return "";
    return /\d+\.\d+\.\d+/.exec(stdout + stderr)?.[0] ?? "";
  } catch {
    return "";
  }
}

export async function isUsable(file: string, { versionArguments, range }: ProgramRequirement): Promise<boolean> {
  return satisfies(await getProgramVersion(file, versionArguments), range);
}

/** Returns the first program called `name` on `path` that satisfies `requirement`. */
export async function searchPath(
  name: string,
  path: string,
  requirement: ProgramRequirement,
): Promise<string | undefined> {
  if (!path) return undefined;
  for (const file of (await which(name, { path, all: true, nothrow: true })) ?? []) {
    if (await isUsable(file, requirement)) return file;
  }
  return undefined;
}
