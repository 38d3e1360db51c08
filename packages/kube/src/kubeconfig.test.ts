import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { loadKubeconfigConnection } from "./kubeconfig.ts";

const home = mkdtempSync(join(tmpdir(), "classgate-kubeconfig-"));
afterAll(() => rmSync(home, { recursive: true }));

function writeFixture(name, content, mode = 0o600) {
  mkdirSync(dirname(join(home, name)), { recursive: true });
  writeFileSync(join(home, name), typeof content === "string" ? content : JSON.stringify(content), { mode });
  return join(home, name);
}

const apiVersion = "client.authentication.k8s.io/v1";
const createKubeconfig = (name, port, user = {}, cluster = {}) => ({
  "current-context": name,
  contexts: [{ name, context: { cluster: name, user: name } }],
  clusters: [{ name, cluster: { server: `https://127.0.0.1:${port}/`, ...cluster } }],
  users: [{ name, user }],
});
const connect = (names, options = {}) => {
  const KUBECONFIG = names.map((name) => name && join(home, name)).join(delimiter);
  return loadKubeconfigConnection({ env: { KUBECONFIG, HOME: home }, ...options });
};

writeFixture("a", createKubeconfig("a", 1));
writeFixture("b", createKubeconfig("b", 2));
writeFixture("a-again", createKubeconfig("a", 3));
writeFixture("no-current", { ...createKubeconfig("a", 4), "current-context": "" });
writeFixture("only-current", "current-context: b\n");
writeFixture("empty", "");
writeFixture("emptied", "apiVersion: v1\nclusters: null\ncontexts: null\nusers: null\n");
writeFixture("unfinished", { clusters: [{ name: "other", cluster: { server: "" } }], contexts: [{ name: "other" }] });
writeFixture("windows", `\uFEFF${JSON.stringify(createKubeconfig("a", 5), null, 2).replaceAll("\n", "\r\n")}`);
writeFixture(".kube/config", createKubeconfig("home", 6));

test.each([
  [["a", "b"], 1],
  [["b", "a"], 2],
  [["a", "a"], 1],
  [["a-again", "a"], 3],
  [["no-current", "b"], 2],
  [["no-current", "a"], 4],
  [["only-current", "a", "b"], 2],
  [["missing", "", "empty", "emptied", "unfinished", "b"], 2],
  [["windows"], 5],
  [[], 6],
])("with %j in KUBECONFIG, the server is the one that kubectl selects", (names, port) => {
  expect(connect(names).server).toBe(`https://127.0.0.1:${port}`);
});

test("flags take precedence over KUBECONFIG, and what they name must exist", () => {
  expect(connect(["a", "b"], { context: "b" }).server).toBe("https://127.0.0.1:2");
  expect(connect(["a"], { kubeconfig: join(home, "b") }).server).toBe("https://127.0.0.1:2");
  expect(() => connect(["a"], { context: "b" })).toThrow('no context "b"');
  expect(() => connect(["a"], { kubeconfig: join(home, "missing") })).toThrow("ENOENT");
});

test("a KUBECONFIG of missing files does not fall back to ~/.kube/config", () => {
  expect(() => connect(["missing"])).toThrow("no Kubernetes cluster is configured");
});

test("paths are relative to the file that names them", async () => {
  writeFixture("clusters/ca.crt", "authority");
  writeFixture("users/token", "secret\n");
  writeFixture("users/bin/login", `#!/bin/sh\necho '{"status": {"token": "fetched"}}'\n`, 0o700);
  writeFixture("clusters/config", {
    ...createKubeconfig("a", 1, {}, { "certificate-authority": "ca.crt" }),
    users: [],
  });
  writeFixture("users/file", createKubeconfig("a", 2, { tokenFile: "token", as: "alice", "as-groups": ["oil"] }));
  writeFixture("users/plugin", createKubeconfig("a", 2, { exec: { apiVersion, command: "bin/login" } }));
  const credentials = (...names) => connect(["clusters/config", ...names]).credentials();

  expect(String((await credentials()).ca)).toBe("authority");
  expect((await credentials("users/plugin")).headers).toEqual({ Authorization: "Bearer fetched" });
  expect((await credentials("users/file")).headers).toEqual({
    Authorization: "Bearer secret",
    "Impersonate-User": "alice",
    "Impersonate-Group": ["oil"],
  });
});

test("the error for an invalid file names the path and line, and quotes no content", () => {
  const path = writeFixture("broken", "users:\n- user:\n    token: secret\n   name: a\n");
  expect(() => connect(["broken"])).toThrow(
    new RegExp(`^cannot read the kubeconfig ${path}: bad indentation [a-z ]+ on line 4$`),
  );
});

/** Fetches the credentials of a user whose plugin is the shell script `script`. */
function runPlugin(script, exec = {}, cluster = {}, user = {}) {
  writeFixture(
    "plugin",
    createKubeconfig("a", 1, { ...user, exec: { apiVersion, command: "sh", args: ["-c", script], ...exec } }, cluster),
  );
  return connect(["plugin"]).credentials();
}

const printStatus = (status) => `echo '${JSON.stringify({ apiVersion, kind: "ExecCredential", status })}'`;

test("a plugin gets its variables and KUBERNETES_EXEC_INFO, with the cluster only under provideClusterInfo", async () => {
  const path = join(home, "exec-info");
  const script = `echo "$KUBERNETES_EXEC_INFO" >"$OUTPUT"; ${printStatus({ token: "t" })}`;
  const exec = { env: [{ name: "OUTPUT", value: path }], interactiveMode: "Never" };
  const cluster = {
    "certificate-authority": writeFixture("plugin-ca.crt", "CA"),
    "tls-server-name": "api",
    extensions: [{ name: "client.authentication.k8s.io/exec", extension: { audience: "a" } }],
  };
  const readInfo = () => JSON.parse(readFileSync(path, "utf8"));

  await runPlugin(script, exec, cluster);
  expect(readInfo()).toEqual({ apiVersion, kind: "ExecCredential", spec: { interactive: false } });
  await runPlugin(script, { ...exec, provideClusterInfo: true }, cluster);
  expect(readInfo().spec.cluster).toEqual({
    server: "https://127.0.0.1:1/",
    "tls-server-name": "api",
    "certificate-authority-data": btoa("CA"),
    config: { audience: "a" },
  });
});

test("a plugin can return a certificate and an expiry", async () => {
  const status = { clientCertificateData: "cert", clientKeyData: "key", expirationTimestamp: "2030-01-01T00:00:00Z" };
  expect(await runPlugin(printStatus(status))).toMatchObject({
    cert: "cert",
    key: "key",
    expiresAt: Date.UTC(2030, 0),
  });
});

test("a plugin does not run for a user who has a token", async () => {
  expect((await runPlugin("exit 1", {}, {}, { token: "static" })).headers).toEqual({ Authorization: "Bearer static" });
});

const invalidOutput = /^credential plugin sh printed no valid ExecCredential[a-z ]+$/;

test.each([
  ["exit 3", {}, "credential plugin sh failed with exit code 3"],
  ["echo secret", {}, invalidOutput],
  [printStatus({}), {}, invalidOutput],
  [printStatus({ token: "secret", clientKeyData: "key" }), {}, invalidOutput],
  [
    "",
    { command: "./absent", installHint: "Install the login tool." },
    /cannot run .*absent.*\nInstall the login tool/,
  ],
  ["", { interactiveMode: "Always" }, "standard input is not a terminal"],
  ["", { apiVersion: "client.authentication.k8s.io/v1alpha1" }, /exec field is invalid.*apiVersion/s],
])("the plugin %j with %j fails with its cause", async (script, exec, expected) => {
  await expect(runPlugin(script, exec)).rejects.toThrow(expected);
});
