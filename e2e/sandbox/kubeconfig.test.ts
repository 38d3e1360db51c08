// Proxies and credential plugins, through the bundled programs and against servers on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { connect, createServer as createTcpServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { createCa, issueCertificate } from "@classgate/pki";
import { build } from "esbuild";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { bundlePath, createTemporaryDirectory, runClassgate, runProcess } from "../harness/cli.ts";
import { getDenoPath, getPackageRoot, runtimes, waitUntil } from "../harness/mod.ts";

const LOOPBACK = "127.0.0.1";
/** Linux connects this address to loopback, but HTTPS_PROXY applies to it. */
const PROXIED_HOST = "0.0.0.0";
const apiVersion = "client.authentication.k8s.io/v1";
const noProxyVariables = { HTTPS_PROXY: "", https_proxy: "", NO_PROXY: "", no_proxy: "" };
const ca = await createCa({ commonName: "test" });
const serving = await issueCertificate(ca, { commonName: "api", usages: ["server"], dnsNames: ["api.test"] });
const directory = createTemporaryDirectory();
afterAll(() => rmSync(directory, { recursive: true }));

async function startServer(server) {
  await once(server.listen(0, LOOPBACK), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** Starts an API server whose lists are empty, and an HTTP and a SOCKS proxy that tunnel only to it. */
async function startServers() {
  const users = new Set();
  const tunnels = [];
  const tls = { ...serving, ca: ca.cert, requestCert: true, rejectUnauthorized: false };
  const port = await startServer(
    createHttpsServer(tls, ({ headers, socket, url }, response) => {
      users.add(headers.authorization ?? socket.getPeerCertificate().subject?.CN);
      response.writeHead(url.includes("webhookconfigurations/") ? 404 : 200).end('{"metadata": {}, "items": []}');
    }),
  );
  const openTunnel = (socket) => pipeline(socket, connect(port, LOOPBACK), socket, () => {});
  const httpProxy = createHttpServer().on("connect", ({ url, headers }, socket) => {
    socket.on("error", () => {});
    tunnels.push(`http ${url}`);
    if (headers["proxy-authorization"] !== `Basic ${btoa("user:secret")}`) return socket.end("HTTP/1.1 404 No\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    return openTunnel(socket);
  });
  // Accepts any greeting and any destination.
  const socksProxy = createTcpServer((socket) => {
    socket.on("error", () => {});
    socket.once("data", () => {
      socket.write(Buffer.from([5, 0]));
      socket.once("data", () => {
        tunnels.push("socks5");
        socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
        openTunnel(socket);
      });
    });
  });
  const http = `http://user:secret@${LOOPBACK}:${await startServer(httpProxy)}`;
  const socks5 = `socks5://${LOOPBACK}:${await startServer(socksProxy)}`;

  const writeKubeconfig = (cluster = {}, user: object = { token: "static" }) => {
    const name = "test";
    const server = `https://${PROXIED_HOST}:${port}`;
    const trust = { "certificate-authority-data": btoa(ca.cert), "tls-server-name": "api.test" };
    const config = {
      "current-context": name,
      contexts: [{ name, context: { cluster: name, user: name } }],
      clusters: [{ name, cluster: { server, ...trust, ...cluster } }],
      users: [{ name, user }],
    };
    const path = join(directory, `kubeconfig-${port}`);
    writeFileSync(path, JSON.stringify(config));
    return path;
  };
  return { users, tunnels, http, socks5, httpTunnel: `http ${PROXIED_HOST}:${port}`, writeKubeconfig };
}

function runExport(KUBECONFIG, env = {}) {
  return runClassgate(["export", "--all"], { env: { ...noProxyVariables, KUBECONFIG, ...env } });
}

const createPluginUser = (script) => ({ exec: { apiVersion, command: "sh", args: ["-c", script] } });

describe("a proxy", () => {
  test("comes from HTTPS_PROXY, unless NO_PROXY excludes the server", async () => {
    const { writeKubeconfig, http, httpTunnel, tunnels } = await startServers();
    expect(await runExport(writeKubeconfig(), { HTTPS_PROXY: http, NO_PROXY: "0.0.0.0/8" })).toMatchObject({ code: 0 });
    expect(tunnels).toEqual([]);
    expect(await runExport(writeKubeconfig(), { HTTPS_PROXY: http })).toMatchObject({ code: 0 });
    expect(new Set(tunnels)).toEqual(new Set([httpTunnel]));
  });

  test("in proxy-url overrides both variables, and carries a plugin's client certificate", async () => {
    const { writeKubeconfig, http, socks5, tunnels, users } = await startServers();
    const { cert, key } = await issueCertificate(ca, { commonName: "alice", usages: ["client"] });
    const output = JSON.stringify({ status: { clientCertificateData: cert, clientKeyData: key } });
    const kubeconfig = writeKubeconfig({ "proxy-url": socks5 }, createPluginUser(`printf %s '${output}'`));
    expect(await runExport(kubeconfig, { HTTPS_PROXY: http, NO_PROXY: "*" })).toMatchObject({ code: 0 });
    expect([new Set(tunnels), users]).toEqual([new Set(["socks5"]), new Set(["alice"])]);
  });

  test("that denies the tunnel is a connection error, which does not show its password", async () => {
    const { writeKubeconfig, http, users } = await startServers();
    const { code, stderr } = await runExport(writeKubeconfig(), { HTTPS_PROXY: http.replace("secret", "hunter2") });
    expect([code, users.size]).toEqual([2, 0]);
    expect(stderr).toMatch(/cannot reach .*tunnel.*404/);
    expect(stderr).not.toContain("hunter2");
  });

  test.each(runtimes)("is used by a service on %s only if proxy-url names it", async (runtime) => {
    const { writeKubeconfig, http, httpTunnel, tunnels } = await startServers();
    const contents = `import { KubeClient } from "./client.ts";
      const client = KubeClient.forService(process.env);
      client.call("GET", "/").then(() => console.log("connected"));`;
    const outfile = join(directory, "service.cjs");
    const stdin = { contents, resolveDir: join(getPackageRoot(), "packages/kube/src") };
    await build({ stdin, outfile, bundle: true, platform: "node", logLevel: "error" });
    const denoFlags = ["run", "--no-config", "-ERS", `--allow-net=${LOOPBACK},${PROXIED_HOST}`];
    const runService = (KUBECONFIG) => {
      const options = { env: { ...noProxyVariables, KUBECONFIG, HTTPS_PROXY: http, DENO_NO_UPDATE_CHECK: "1" } };
      return runtime === "deno"
        ? runProcess(getDenoPath(), [...denoFlags, outfile], options)
        : runProcess(process.execPath, [outfile], options);
    };
    expect(await runService(writeKubeconfig())).toMatchObject({ stdout: "connected\n", stderr: "" });
    expect(tunnels).toEqual([]);
    expect(await runService(writeKubeconfig({ "proxy-url": http }))).toMatchObject({
      stdout: "connected\n",
      stderr: "",
    });
    expect(new Set(tunnels)).toEqual(new Set([httpTunnel]));
  });
});

test("a plugin's device code is shown while it waits, and it runs once for all requests", async () => {
  const { writeKubeconfig, users } = await startServers();
  const approval = join(directory, "approval");
  onTestFinished(() => writeFileSync(approval, ""));
  const script = `echo "Enter code ABCD" >&2; until [ -e ${approval} ] || [ ! -d ${directory} ]; do sleep 0.05; done
    echo '{"status": {"token": "fetched"}}'`;
  const env = { ...process.env, ...noProxyVariables, KUBECONFIG: writeKubeconfig({}, createPluginUser(script)) };
  const child = spawn(process.execPath, [bundlePath, "export", "--all"], { env, stdio: ["ignore", "ignore", "pipe"] });
  const exit = once(child, "close");
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  await waitUntil(() => stderr !== "", { what: "the plugin's prompt", timeout: 30_000 });
  writeFileSync(approval, "");
  expect([await exit, stderr.match(/Enter code ABCD/g), users]).toEqual([
    [0, null],
    ["Enter code ABCD"],
    new Set(["Bearer fetched"]),
  ]);
});
