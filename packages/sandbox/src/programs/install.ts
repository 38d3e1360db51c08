import { mkdir, mkdtemp, readdir, rename, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { quote } from "shell-quote";
import { type BuildDirectory, findTool, type InstallOptions, runTool, withBuildDirectory } from "./build-directory.ts";
import type { Program, ProgramRequirement, ProgramSource } from "./catalog.ts";
import { buildKubernetes } from "./kubernetes.ts";
import { isUsable } from "./search.ts";

export interface MissingProgram {
  program: Program;
  requirement: ProgramRequirement;
  /** Its path in the cache. */
  file: string;
}

/** Its message says what to install. */
export class MissingProgramsError extends Error {
  override name = "MissingProgramsError";
}

/** Installs into a private directory and renames each finished file into the cache, so runs may race or crash. */
export async function installPrograms(missing: readonly MissingProgram[], options: InstallOptions): Promise<void> {
  await withBuildDirectory(options, async (buildDirectory) => {
    const servers = missing.filter(({ requirement }) => requirement.buildable);
    const conda = missing.filter(({ requirement }) => requirement.conda && !requirement.buildable);
    const others = missing.filter(({ requirement }) => !requirement.conda);
    // A build takes minutes, and is of no use without the rest.
    const lacksMicromamba = conda.length > 0 && !(await findTool("micromamba", buildDirectory));
    const errorMessages = await Promise.all([
      conda.length > 0 && installFromConda(conda, buildDirectory),
      servers.length > 0 && (lacksMicromamba ? installFromConda : installKubernetes)(servers, buildDirectory),
      ...others.map((item) =>
        lacksMicromamba ? `${formatInstallHint(item)}.` : installFromSources(item, buildDirectory),
      ),
    ]);
    options.signal?.throwIfAborted();
    if (errorMessages.some(Boolean)) throw new MissingProgramsError(errorMessages.filter(Boolean).join("\n"));
  });
}

async function installFromConda(
  missing: readonly MissingProgram[],
  buildDirectory: BuildDirectory,
): Promise<string | undefined> {
  const packages = [...new Set(missing.map(({ requirement }) => `${requirement.conda}=${requirement.pinned}`))];
  const directory = await mkdtemp(join(buildDirectory.path, "conda-"));
  const prefix = join(directory, "prefix");
  try {
    await runTool(buildDirectory, `Installing ${packages.join(", ")} from conda-forge`, "micromamba", [
      ...["create", "--yes", "--quiet", "--root-prefix", join(directory, "mamba"), "--prefix", prefix],
      ...["--override-channels", "--channel", "conda-forge", ...packages],
    ]);
    for (const item of missing) await moveToCache(join(prefix, "bin", item.program), item);
    return undefined;
  } catch (error) {
    const requirementList = missing.map(({ program, requirement }) => `${program} ${requirement.range}`).join(", ");
    return (
      `The sandbox needs ${requirementList}. Put them on PATH or in KUBEBUILDER_ASSETS, or install micromamba, ` +
      `which the sandbox then uses to fetch them from conda-forge (${(error as Error).message}).`
    );
  }
}

async function installKubernetes(
  missing: readonly MissingProgram[],
  buildDirectory: BuildDirectory,
): Promise<string | undefined> {
  const errorMessage = await installFromConda(missing, buildDirectory);
  if (!errorMessage || buildDirectory.signal?.aborted) return errorMessage;
  try {
    const programs = missing.map(({ program }) => program);
    const directory = await buildKubernetes(
      programs,
      (missing[0] as MissingProgram).requirement.pinned,
      buildDirectory,
    );
    for (const item of missing) await moveToCache(join(directory, item.program), item);
    return undefined;
  } catch (error) {
    return `${errorMessage} With Go, it builds a version that conda-forge lacks (${(error as Error).message}).`;
  }
}

async function installFromSources(
  missing: MissingProgram,
  buildDirectory: BuildDirectory,
): Promise<string | undefined> {
  const failures = new Set<string>();
  for (const source of missing.requirement.sources ?? []) {
    try {
      await moveToCache(await fetchProgram(source, missing, buildDirectory), missing);
      return undefined;
    } catch (error) {
      failures.add((error as Error).message);
    }
  }
  return `${formatInstallHint(missing)} (${[...failures].join("; ")}).`;
}

function formatInstallHint({ program, requirement }: MissingProgram): string {
  const goHint = requirement.sources?.some((source) => "goModule" in source)
    ? ", or install Go, with which the sandbox builds it"
    : "";
  return `The sandbox needs ${program} ${requirement.range}. Put it on PATH${goHint}`;
}

async function fetchProgram(
  source: ProgramSource,
  { program, requirement, file }: MissingProgram,
  buildDirectory: BuildDirectory,
): Promise<string> {
  if ("goModule" in source) {
    const { pinned } = requirement;
    await runTool(buildDirectory, `Building ${program} ${pinned} with Go`, "go", [
      "install",
      `${source.goModule}@v${pinned}`,
    ]);
    return join(buildDirectory.path, program);
  }
  const { debianPackage: name, dataPackages } = source;
  const dependencies = dataPackages ? [...dataPackages, ...(await listMissingDependencies(name, buildDirectory))] : [];
  const packages = new Set([name, ...dependencies]);
  const debianDirectory = { ...buildDirectory, path: await mkdtemp(join(buildDirectory.path, "debian-")) };
  await runTool(debianDirectory, `Downloading Debian's package ${name}`, "apt-get", ["download", ...packages]);
  for (const archive of await readdir(debianDirectory.path))
    await runTool(debianDirectory, "", "dpkg-deb", ["--extract", archive, "root"]);
  const root = join(debianDirectory.path, "root");
  if (!dataPackages) return join(root, source.path);

  // The files get a unique directory in the cache, so concurrent runs race only for the wrapper script.
  const unpackedDirectory = `${file}.${basename(debianDirectory.path)}`;
  await mkdir(dirname(file), { recursive: true });
  await rename(root, unpackedDirectory);
  const libraries = (await readdir(unpackedDirectory, { recursive: true })).filter((path) => /\.so(\.|$)/.test(path));
  const directories = [...new Set(libraries.map((path) => join(unpackedDirectory, dirname(path))))].join(":");
  const script = `#!/bin/sh\nLD_LIBRARY_PATH=${quote([directories])} exec ${quote([join(unpackedDirectory, source.path)])} "$@"\n`;
  await writeFile(join(debianDirectory.path, program), script, { mode: 0o755 });
  return join(debianDirectory.path, program);
}

async function listMissingDependencies(name: string, buildDirectory: BuildDirectory): Promise<string[]> {
  const plan = await runTool(buildDirectory, "", "apt-get", ["install", "--simulate", "--no-install-recommends", name]);
  return plan.match(/(?<=^Inst )\S+/gm) ?? [];
}

async function moveToCache(built: string, { program, requirement, file }: MissingProgram): Promise<void> {
  if (!(await isUsable(built, requirement)))
    throw new Error(`the installed ${program} does not satisfy version ${requirement.range}`);
  await mkdir(dirname(file), { recursive: true });
  await rename(built, file);
}
