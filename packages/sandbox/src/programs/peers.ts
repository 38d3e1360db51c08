import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { type BuildDirectory, getCacheDirectory, runTool, withBuildDirectory } from "./build-directory.ts";
import { type PeerRelease, peerReleases } from "./catalog.ts";

type Peer = keyof typeof peerReleases;

// These programs handle a few objects in a test, so optimizing them would only lengthen the build.
const QUICK_BUILD = ["-gcflags=all=-N -l -dwarf=false", "-ldflags=-w"];

/**
 * Returns a peer's cached program and Helm chart. The first call builds them from the peer's Go module.
 * `mainSource` is the Go source of the main package, for a peer whose module has none.
 */
export async function findPeer(name: Peer, mainSource = ""): Promise<{ program: string; chart: string }> {
  const { env } = process;
  const cache = getCacheDirectory(env);
  const sourceSuffix = mainSource && `-${hash("sha256", mainSource).slice(0, 8)}`;
  const cachedDirectory = join(cache, `${name}-${peerReleases[name].version}${sourceSuffix}`);
  if (!existsSync(cachedDirectory)) {
    await withBuildDirectory({ cache, env, progress: console.error }, async (buildDirectory) => {
      await rename(await buildPeer(name, mainSource, buildDirectory), cachedDirectory).catch((error) => {
        // Another run may have finished first.
        if (!existsSync(cachedDirectory)) throw error;
      });
    });
  }
  return { program: join(cachedDirectory, name), chart: join(cachedDirectory, "chart") };
}

async function buildPeer(name: Peer, mainSource: string, buildDirectory: BuildDirectory): Promise<string> {
  const { module, version, chart, command }: PeerRelease = peerReleases[name];
  const queryGo = async (...args: string[]) => JSON.parse(await runTool(buildDirectory, "", "go", args));
  const { Dir, GoMod } = await queryGo("mod", "download", "-json", `${module}@v${version}`);
  const { Go } = await queryGo("mod", "edit", "-json", GoMod);
  await writeFile(join(buildDirectory.path, "go.mod"), `module sandbox\ngo ${Go}\nrequire ${module} v${version}\n`);
  if (!command) await writeFile(join(buildDirectory.path, "main.go"), mainSource);

  const release = join(buildDirectory.path, "release");
  await runTool(buildDirectory, `Building ${name} ${version} with Go, which takes minutes`, "go", [
    ...["build", "-mod=mod", ...QUICK_BUILD, "-o", join(release, name), command ? `${module}/${command}` : "."],
  ]);
  await copyWritable(join(Dir, chart), join(release, "chart"));
  return release;
}

/** Go keeps modules read-only, and `cp` would keep that. */
async function copyWritable(from: string, to: string): Promise<void> {
  for (const entry of await readdir(from, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const source = join(entry.parentPath, entry.name);
    const target = join(to, relative(from, source));
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, await readFile(source));
  }
}
