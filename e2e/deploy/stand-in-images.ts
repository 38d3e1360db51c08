// Base images made from this host's programs, so that the Dockerfile can be built without a registry.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { getDenoPath } from "../harness/mod.ts";

const runProgram = promisify(execFile);

/** Runs buildah on a private store. It needs no daemon, OCI runtime or overlay file system. */
export class Buildah {
  readonly directory: string;
  readonly command: readonly string[];
  readonly env = { ...process.env, BUILDAH_ISOLATION: "chroot" };

  constructor(directory: string) {
    this.directory = directory;
    const store = ["--root", join(directory, "store"), "--runroot", join(directory, "run")];
    this.command = ["buildah", ...store, "--storage-driver", "vfs"];
  }

  /** Returns the standard output of buildah with `args`. */
  async run(...args: string[]): Promise<string> {
    const [program, ...options] = this.command;
    const { stdout } = await runProgram(program, [...options, ...args], { env: this.env, maxBuffer: 64 << 20 });
    return stdout.trim();
  }
}

function copyInto(root: string, source: string, target = source) {
  cpSync(realpathSync(source), join(root, target), { recursive: true });
}

/** Copies the program `source` to `target` under `root`, with its shared libraries. */
async function copyProgram(root: string, source: string, target = source) {
  copyInto(root, source, target);
  const { stdout } = await runProgram("ldd", [source]);
  for (const [library] of stdout.matchAll(/\/\S+/g)) copyInto(root, library);
  // Lists the libraries that are outside the default directories.
  copyInto(root, "/etc/ld.so.cache");
}

async function commitImage(buildah: Buildah, name: string, root: string, env: Record<string, string>) {
  const container = await buildah.run("from", "scratch");
  await buildah.run("copy", container, root, "/");
  await buildah.run("config", ...Object.entries(env).map(([key, value]) => `--env=${key}=${value}`), container);
  await buildah.run("commit", "--rm", container, name);
}

/** Commits an image with only Node, npm and a shell. It uses this host's npm registry and CA certificates. */
export async function commitNodeImage(buildah: Buildah, name: string) {
  const root = join(buildah.directory, "node");
  await copyProgram(root, process.execPath, "/usr/local/bin/node");
  for (const program of ["/bin/sh", "/usr/bin/env"]) await copyProgram(root, program);
  copyInto(root, join(dirname(process.execPath), "../lib/node_modules/npm"), "/usr/local/lib/node_modules/npm");
  for (const program of ["npm", "npx"])
    symlinkSync(`../lib/node_modules/npm/bin/${program}-cli.js`, join(root, "usr/local/bin", program));
  // Native npm packages link to the libraries that glibc has merged into libc.
  const libc = /\/\S+\/libc\.so\.6/.exec((await runProgram("ldd", ["/bin/sh"])).stdout)[0];
  for (const library of ["libdl.so.2", "libpthread.so.0", "librt.so.1", "libutil.so.1"])
    if (existsSync(join(dirname(libc), library))) copyInto(root, join(dirname(libc), library));
  for (const directory of ["tmp", "root"]) mkdirSync(join(root, directory));

  const certificates = "/etc/ssl/certs/ca-certificates.crt";
  copyInto(root, process.env.SSL_CERT_FILE ?? certificates, certificates);
  await commitImage(buildah, name, root, {
    PATH: "/usr/local/bin:/usr/bin:/bin",
    HOME: "/root",
    NODE_EXTRA_CA_CERTS: certificates,
    npm_config_registry: (await runProgram("npm", ["config", "get", "registry"])).stdout.trim(),
  });
}

/** Commits an image with only Deno. As in the real one, there is no shell, and only root can write anywhere. */
export async function commitDenoImage(buildah: Buildah, name: string) {
  const root = join(buildah.directory, "deno");
  await copyProgram(root, getDenoPath(), "/bin/deno");
  await commitImage(buildah, name, root, { PATH: "/bin", DENO_DIR: "/deno-dir/" });
}
