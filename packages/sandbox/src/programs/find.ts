import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join, resolve } from "node:path";
import { getPackageRoot } from "../package-root.ts";
import { getCacheDirectory } from "./build-directory.ts";
import { getRequirement, type Program } from "./catalog.ts";
import { installPrograms, type MissingProgram } from "./install.ts";
import { searchPath } from "./search.ts";

export interface FindOptions {
  env?: NodeJS.ProcessEnv;
  /** Overrides CLASSGATE_SANDBOX_KUBERNETES. */
  kubernetes?: string | undefined;
  progress?: (line: string) => void;
  signal?: AbortSignal | undefined;
}

/** Returns each program's path in KUBEBUILDER_ASSETS, PATH or the cache, into which missing ones are installed. */
export async function findPrograms<P extends Program>(
  programs: readonly P[],
  { env = process.env, kubernetes, progress = console.error, signal }: FindOptions = {},
): Promise<Record<P, string>> {
  const cache = getCacheDirectory(env);
  const path = [env.KUBEBUILDER_ASSETS, env.PATH].filter(Boolean).join(delimiter);
  const missing: MissingProgram[] = [];
  const entries = await Promise.all(
    programs.map(async (program) => {
      const requirement = getRequirement(
        program,
        kubernetes ? { ...env, CLASSGATE_SANDBOX_KUBERNETES: kubernetes } : env,
      );
      const found = await searchPath(program, path, requirement);
      if (found) return [program, resolve(found)];
      const file = join(cache, `${requirement.conda ?? program}-${requirement.pinned}`, program);
      if (!existsSync(file)) missing.push({ program, requirement, file });
      return [program, file];
    }),
  );
  if (missing.length > 0) {
    missing.sort((a, b) => a.program.localeCompare(b.program));
    await installPrograms(missing, { cache, env, progress, signal });
  }
  return Object.fromEntries(entries);
}

/** Returns Deno's binary. The `deno` command of its npm package is a wrapper that orphans Deno on SIGTERM. */
export function getDenoPath(): string {
  const target = `${process.platform}-${process.arch}${process.platform === "linux" ? "-glibc" : ""}`;
  try {
    const wrapper = createRequire(join(getPackageRoot(), "package.json")).resolve("deno/package.json");
    return join(dirname(createRequire(wrapper).resolve(`@deno/${target}/package.json`)), "deno");
  } catch (cause) {
    throw new Error(`The npm package @deno/${target} is not installed. Install it, or use --runtime node.`, { cause });
  }
}
