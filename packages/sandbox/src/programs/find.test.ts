import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { findPrograms } from "./find.ts";

let dir = "";
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), "classgate-programs-"));
});
afterEach(() => rmSync(dir, { recursive: true }));

function writeScript(directory, name, body) {
  mkdirSync(join(dir, directory), { recursive: true });
  writeFileSync(join(dir, directory, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return join(dir, directory, name);
}

function findTestPrograms(programs, env = {}, progress = () => {}) {
  const PATH = `${dir}/first:${dir}/second`;
  return findPrograms(programs, { env: { PATH, CLASSGATE_CACHE_DIR: join(dir, "cache"), ...env }, progress });
}

test("KUBEBUILDER_ASSETS comes before PATH, and programs that are too old or broken are skipped", async () => {
  const etcd = writeScript("assets", "etcd", "echo etcd Version: 3.5.1");
  writeScript("first", "etcd", "echo etcd Version: 3.6.0");
  writeScript("assets", "kube-apiserver", "exit 1");
  writeScript("first", "kube-apiserver", "echo Kubernetes v1.29.9");
  const apiServer = writeScript("second", "kube-apiserver", "echo Kubernetes v1.31.0-rc.1+abc");
  const found = await findTestPrograms(["etcd", "kube-apiserver"], { KUBEBUILDER_ASSETS: join(dir, "assets") });
  expect(found).toEqual({ etcd, "kube-apiserver": apiServer });
});

test("CLASSGATE_SANDBOX_NATS chooses a release line", async () => {
  writeScript("first", "nats-server", "echo nats-server: v2.15.3");
  const old = writeScript("second", "nats-server", "echo nats-server: v2.10.25");
  expect(await findTestPrograms(["nats-server"], { CLASSGATE_SANDBOX_NATS: "2.10" })).toEqual({ "nats-server": old });
  await expect(findTestPrograms(["nats-server"], { CLASSGATE_SANDBOX_NATS: "3" })).rejects.toThrow(
    'must be 2.10 or 2.15, not "3"',
  );
});

test("with no installer, one error lists every missing program", async () => {
  await expect(findTestPrograms(["etcd", "helm", "nats-server"])).rejects.toThrow(
    /needs etcd >=3.4.16, helm >=3.14\..*install micromamba.*\n.*needs nats-server >=2.10\..*install Go/,
  );
  expect(readdirSync(join(dir, "cache"))).toEqual([]);
});

test("concurrent installations each get a complete program, and later ones install nothing", async () => {
  const built = writeScript("built", "nats-server", "echo nats-server: v2.15.3");
  writeScript("first", "go", `/bin/cp ${built} "$GOBIN"`);
  const [one, other] = await Promise.all([findTestPrograms(["nats-server"]), findTestPrograms(["nats-server"])]);
  expect(one).toEqual(other);
  expect(readFileSync(one["nats-server"])).toEqual(readFileSync(built));
  expect(readdirSync(join(dir, "cache"))).toEqual(["nats-server-2.15.3"]);

  const progressLines = [];
  await findTestPrograms(["nats-server"], {}, (line) => progressLines.push(line));
  expect(progressLines).toEqual([]);
});

test("a requested version of Kubernetes is taken from PATH, or installed", async () => {
  writeScript("first", "kube-apiserver", "echo Kubernetes v1.34.3");
  const old = writeScript("second", "kube-apiserver", "echo Kubernetes v1.30.3");
  const findVersion = (version) => findTestPrograms(["kube-apiserver"], { CLASSGATE_SANDBOX_KUBERNETES: version });
  for (const version of ["1.30", "v1.30.3"]) expect(await findVersion(version)).toEqual({ "kube-apiserver": old });
  writeScript("first", "micromamba", 'for last; do :; done; echo "no $last" >&2; exit 1');
  await expect(findVersion("1.30.2")).rejects.toThrow(/needs kube-apiserver 1.30.2\..*no kubernetes-server=1.30.2/);
  for (const version of ["1.29", "latest", "1", "../1.30"]) {
    await expect(findVersion(version)).rejects.toThrow("must be like 1.33 or 1.33.4");
  }
});

test("nothing is built when the control plane cannot be installed", async () => {
  writeScript("first", "go", "exit 1");
  const progressLines = [];
  await expect(findTestPrograms(["etcd", "nats-server"], {}, (line) => progressLines.push(line))).rejects.toThrow(
    "needs nats-server",
  );
  expect(progressLines).toEqual([]);
});

test("a version of Kubernetes that conda-forge lacks is built, against the modules that are published with it", async () => {
  writeScript("first", "micromamba", "exit 1");
  const goMod = { Go: "1.26.0", Replace: [{ Old: { Path: "k8s.io/api" }, New: { Path: "./staging/src/k8s.io/api" } }] };
  const built = writeScript("built", "kube-apiserver", "echo Kubernetes v1.37.2");
  writeScript(
    "first",
    "go",
    `case $1 in
      list) echo '{"Version": "v1.37.2", "GoMod": "upstream.mod"}' ;;
      mod) echo '${JSON.stringify(goMod)}' ;;
      install) /bin/cp ${built} "$GOBIN"; echo "$@" | /bin/cat - go.mod >${dir}/build ;;
    esac`,
  );
  const findVersion = (version) => findTestPrograms(["kube-apiserver"], { CLASSGATE_SANDBOX_KUBERNETES: version });
  expect(readFileSync((await findVersion("1.37"))["kube-apiserver"])).toEqual(readFileSync(built));
  expect(readFileSync(join(dir, "build"), "utf8")).toMatch(
    /gitVersion=v1.37.2 .*gitMinor=37 k8s.io\/kubernetes\/cmd\/kube-apiserver\n.*replace k8s.io\/api => k8s.io\/api v0.37.2/s,
  );
  await expect(findVersion("1.36")).rejects.toThrow("the installed kube-apiserver does not satisfy version 1.36");
});

test("the browser is unpacked with its data package, even if the system has that package", async () => {
  // The simulated installation lists only the browser, as it does where Debian's chromium is installed.
  writeScript(
    "first",
    "apt-get",
    `case $1 in
      install) echo "Inst chromium-headless-shell (156.0.1 Debian)" ;;
      download) shift; for name; do : >"$name.deb"; done ;;
    esac`,
  );
  const browser = writeScript(
    "built",
    "browser",
    '[ -e "$(/usr/bin/dirname "$0")/icudtl.dat" ] && echo Chromium 156.0.1',
  );
  writeScript(
    "first",
    "dpkg-deb",
    `/bin/mkdir -p root/usr/lib/chromium
    case $2 in
      chromium-common.deb) : >root/usr/lib/chromium/icudtl.dat ;;
      chromium-headless-shell.deb) /bin/cp ${browser} root/usr/lib/chromium/chromium-headless-shell ;;
    esac`,
  );
  expect(await findTestPrograms(["chromium-headless-shell"])).toEqual({
    "chromium-headless-shell": expect.stringContaining(join(dir, "cache")),
  });
});
