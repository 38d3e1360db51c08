// Needs a Docker engine.
import { execFile } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { K3sContainer } from "@testcontainers/k3s";
import { createTemporaryDirectory } from "../harness/cli.ts";
import { getPackageRoot } from "../harness/mod.ts";
import type { ClusterTarget } from "./target.ts";

/** Starts k3s in a container, and builds the images into it. */
export async function startK3s(): Promise<ClusterTarget> {
  // The cases bring their own default IngressClass.
  const k3s = await new K3sContainer("rancher/k3s:v1.34.1-k3s1").withCommand(["server", "--disable=traefik"]).start();
  const directory = createTemporaryDirectory();
  const kubeconfig = join(directory, "kubeconfig");

  // Docker maps another port after each restart.
  const writeKubeconfig = () => {
    const text = k3s.getKubeConfig().replace(/(?<=server: \S+:)\d+$/m, `${k3s.getMappedPort(6443)}`);
    writeFileSync(kubeconfig, text, { mode: 0o600 });
  };
  const buildImage = async (root: string, image: string): Promise<string> => {
    const runDocker = (...args: string[]) => promisify(execFile)("docker", args, { cwd: root, maxBuffer: 64 << 20 });
    const archive = join(directory, "image.tar");
    await runDocker("build", "--file", "deploy/Dockerfile", "--tag", image, ".");
    await runDocker("save", "--output", archive, image);
    await k3s.copyFilesToContainer([{ source: archive, target: "/image.tar" }]);
    const { exitCode, output } = await k3s.exec(["ctr", "images", "import", "/image.tar"]);
    if (exitCode !== 0) throw new Error(`Cannot import ${image}: ${output}`);
    return image;
  };

  writeKubeconfig();
  return {
    kubeconfig,
    image: await buildImage(getPackageRoot(), "classgate:test"),
    releasedImage: (root) => buildImage(root, "classgate:released"),
    reboot: () => k3s.restart().then(writeKubeconfig),
    async stop() {
      await k3s.stop();
      rmSync(directory, { recursive: true });
    },
  };
}
