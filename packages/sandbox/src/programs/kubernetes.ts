// `go install` rejects Kubernetes: its go.mod replaces k8s.io/api and the like with directories that it lacks.
// Each of those is published as a module of its own, where v0.37.2 goes with Kubernetes v1.37.2.
import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type BuildDirectory, runTool } from "./build-directory.ts";

const MODULE = "k8s.io/kubernetes";

interface GoMod {
  Go: string;
  Replace: { Old: { Path: string }; New: { Path: string } }[];
}

/** Builds `programs` of a `release` such as 1.37 or 1.37.2, and returns their directory. */
export async function buildKubernetes(
  programs: readonly string[],
  release: string,
  parentDirectory: BuildDirectory,
): Promise<string> {
  const buildDirectory = { ...parentDirectory, path: await mkdtemp(join(parentDirectory.path, "kubernetes-")) };
  const queryGo = async (...args: string[]) => JSON.parse(await runTool(buildDirectory, "", "go", args));
  const module: { Version: string; GoMod: string } = await queryGo("list", "-m", "-json", `${MODULE}@v${release}`);
  const { Go, Replace }: GoMod = await queryGo("mod", "edit", "-json", module.GoMod);

  const staged = Replace.filter(({ New }) => New.Path.startsWith("./staging/")).map(({ Old }) => Old.Path);
  const goMod = [
    "module sandbox",
    `go ${Go}`,
    `require ${MODULE} ${module.Version}`,
    ...staged.map((path) => `replace ${path} => ${path} ${module.Version.replace("v1", "v0")}`),
  ];
  await writeFile(join(buildDirectory.path, "go.mod"), `${goMod.join("\n")}\n`);

  // The API server chooses its APIs and feature gates by the version that is linked in.
  const versionFields = { gitVersion: module.Version, gitMajor: 1, gitMinor: release.split(".")[1] };
  const ldflags = Object.entries(versionFields).map(
    ([name, value]) => `-X k8s.io/component-base/version.${name}=${value}`,
  );
  await runTool(buildDirectory, `Building Kubernetes ${module.Version} with Go, which takes minutes`, "go", [
    ...["install", "-mod=mod", "-ldflags", ldflags.join(" ")],
    ...programs.map((program) => `${MODULE}/cmd/${program}`),
  ]);
  return buildDirectory.path;
}
