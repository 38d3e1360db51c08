import { once } from "node:events";
import { mkdir, mkdtemp } from "node:fs/promises";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import which from "which";
import { Reaper } from "../reaper.ts";

export interface InstallOptions {
  cache: string;
  env: NodeJS.ProcessEnv;
  progress: (line: string) => void;
  signal?: AbortSignal | undefined;
}

/** A private directory in which tools run. They are killed if the installation is aborted. */
export interface BuildDirectory extends InstallOptions {
  path: string;
  reaper: Reaper;
}

export function getCacheDirectory(env: NodeJS.ProcessEnv): string {
  return resolve(env.CLASSGATE_CACHE_DIR || envPaths("classgate", { suffix: "" }).cache);
}

/** Runs `work` in a directory inside the cache, so that results can be renamed atomically. Then deletes it. */
export async function withBuildDirectory(
  options: InstallOptions,
  work: (buildDirectory: BuildDirectory) => Promise<void>,
): Promise<void> {
  await mkdir(options.cache, { recursive: true });
  const directory = await mkdtemp(join(options.cache, "installing-"));
  const buildDirectory = { ...options, path: directory, reaper: new Reaper(directory) };
  const startTime = Date.now();
  const progressTimer = setInterval(() => {
    options.progress(`  still installing (${Math.round((Date.now() - startTime) / 1000)} s)`);
  }, 10_000);
  const abort = () => void buildDirectory.reaper.close();
  options.signal?.addEventListener("abort", abort);
  try {
    await work(buildDirectory);
  } finally {
    clearInterval(progressTimer);
    options.signal?.removeEventListener("abort", abort);
    await buildDirectory.reaper.close();
  }
}

export function findTool(tool: string, { env }: BuildDirectory): Promise<string | null> {
  return which(tool, { path: env.PATH ?? "", nothrow: true });
}

export async function runTool(
  buildDirectory: BuildDirectory,
  progressMessage: string,
  tool: string,
  args: readonly string[],
): Promise<string> {
  const file = await findTool(tool, buildDirectory);
  if (!file) throw new Error(`${tool} is not on PATH`);
  if (progressMessage) buildDirectory.progress(`${progressMessage}…`);
  const child = buildDirectory.reaper.spawn(file, args, {
    cwd: buildDirectory.path,
    env: { ...buildDirectory.env, GOBIN: buildDirectory.path, CGO_ENABLED: "0" },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  child.stdout?.setEncoding("utf8").on("data", (text: string) => {
    output += text;
  });
  let errors = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    errors = (errors + text).slice(-2000);
  });
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`${tool} failed: ${errors.trim().split("\n").slice(-3).join(" ")}`);
  return output;
}
