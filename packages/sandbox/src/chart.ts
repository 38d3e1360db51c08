import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { cp } from "node:fs/promises";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { CORE_SCHEMA, loadAll } from "js-yaml";
import type { Manifest } from "./api-client.ts";
import { getPackageRoot } from "./package-root.ts";

/** The release's name, and its namespace. */
export const RELEASE_NAME = "classgate";

/** Copies the chart `name` of the checkout or package at `root` to `target`. Symbolic links are dereferenced. */
export function copyChart(name: string, target: string, root = getPackageRoot()): Promise<void> {
  return cp(join(root, "deploy/charts", name), target, { recursive: true, dereference: true });
}

export function getPresetPath(name: string): string {
  const directory = join(getPackageRoot(), "deploy/charts/classgate/presets");
  const names = readdirSync(directory).map((file) => basename(file, ".yaml"));
  if (!names.includes(name)) {
    throw new Error(`There is no preset ${JSON.stringify(name)}. The presets are ${names.sort().join(", ")}.`);
  }
  return join(directory, `${name}.yaml`);
}

/** Returns the rendered manifests. Each of `valuesFiles` overrides the previous ones, and `set` overrides all. */
export async function renderChart(
  helm: string,
  chart: string,
  valuesFiles: readonly string[],
  set: readonly string[] = [],
  cluster?: { version: string; apis: readonly string[] },
): Promise<Manifest[]> {
  const args = [
    ...["template", RELEASE_NAME, chart, "--namespace", RELEASE_NAME, "--include-crds", "--no-hooks"],
    ...(cluster ? [`--kube-version=${cluster.version}`, ...cluster.apis.map((api) => `--api-versions=${api}`)] : []),
    ...valuesFiles.map((file) => `--values=${file}`),
    ...set.map((assignment) => `--set=${assignment}`),
  ];
  // Less frequent garbage collection shortens a render.
  const options = { env: { HOME: chart, KUBECONFIG: "/dev/null", GOGC: "400" }, maxBuffer: 64 << 20 };
  const { stdout } = await promisify(execFile)(helm, args, options).catch((cause) => {
    const reason = (cause.stderr || cause.message).replace(/^Error: |^Use --debug.*/gm, "").trim();
    throw new Error(`Helm cannot render the chart with these values: ${reason}`, { cause });
  });
  return parseManifests(stdout);
}

/** Parses the YAML documents in `text`. As in Kubernetes, a date is a string. */
export function parseManifests(text: string): Manifest[] {
  return loadAll(text, undefined, { schema: CORE_SCHEMA }).filter(Boolean) as Manifest[];
}
