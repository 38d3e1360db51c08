import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { getPackageRoot } from "./mod.ts";

const LAST_RELEASE = "48f80d7";

const run = promisify(execFile);

export interface Release {
  root: string;
  remove(): Promise<void>;
}

/** Unpacks the last release from this repository's history into a temporary directory. */
export async function unpackLastRelease(): Promise<Release> {
  const root = await mkdtemp(join(tmpdir(), "classgate-release-"));
  const remove = () => rm(root, { recursive: true, force: true });
  const archive = join(root, "release.tar");
  try {
    await run("git", ["archive", `--output=${archive}`, LAST_RELEASE], { cwd: getPackageRoot() });
    await run("tar", ["-xf", archive], { cwd: root });
    return { root, remove };
  } catch (cause) {
    await remove();
    throw new Error(`Cannot unpack ${LAST_RELEASE}. A shallow clone needs \`git fetch --unshallow\`.`, { cause });
  }
}

export async function buildLastRelease(): Promise<Release> {
  const release = await unpackLastRelease();
  try {
    await run("sh", ["scripts/setup"], { cwd: release.root });
    return release;
  } catch (error) {
    await release.remove();
    throw error;
  }
}
