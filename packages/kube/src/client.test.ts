import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:https";
import { connect } from "node:net";
import { createCa, issueCertificate } from "@classgate/pki";
import { expect, onTestFinished, test } from "vitest";
import { KubeClient } from "./client.ts";

const host = "127.0.0.1";
const ca = await createCa({ commonName: "test" });
const serving = await issueCertificate(ca, { commonName: "api", usages: ["server"], ipAddresses: [host] });

function createClient(port, token = async () => "good") {
  const credentials = async () => ({ ca: ca.cert, headers: { authorization: await token() } });
  const client = new KubeClient({ server: `https://${host}:${port}`, credentials });
  onTestFinished(() => client.close());
  return client;
}

/** Starts a server that accepts one token and never responds to /silent. Returns its port. */
async function startServer() {
  const server = createServer(serving, ({ url, headers }, response) => {
    if (url !== "/silent") response.writeHead(headers.authorization === "good" ? 200 : 401).end("{}");
  });
  await once(server.listen(0, host), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

test("credentials that failed or were rejected are refetched immediately, and valid ones are cached", async () => {
  const fetches = [() => Promise.reject(new Error("login failed")), async () => "expired", async () => "good"];
  const client = createClient(await startServer(), () => fetches.shift()());
  const get = () => client.call("GET", "/");
  await expect(get()).rejects.toThrow("login failed");
  await expect(get()).rejects.toMatchObject({ status: 401 });
  expect(await Promise.all([get(), get()])).toEqual([{}, {}]);
  expect(await get()).toEqual({});
});

test.each([
  [-1, 2],
  [Number.POSITIVE_INFINITY, 1],
])("credentials that expire in %d ms are fetched %i times for two calls", async (lifetimeMs, expected) => {
  let fetchCount = 0;
  const credentials = async () => {
    fetchCount++;
    return { ca: ca.cert, headers: { authorization: "good" }, expiresAt: Date.now() + lifetimeMs };
  };
  const client = new KubeClient({ server: `https://${host}:${await startServer()}`, credentials });
  onTestFinished(() => client.close());
  await client.call("GET", "/");
  await client.call("GET", "/");
  expect(fetchCount).toBe(expected);
});

test("the timeout covers a server that does not respond", async () => {
  const client = createClient(await startServer());
  await client.call("GET", "/");
  await expect(client.call("GET", "/silent", { timeoutMs: 100 })).rejects.toThrow("sent no data for 0.1 s");
});

test("the timeout covers a handshake that stalls, and a connection whose packets are dropped", async () => {
  const listen = `net.createServer().listen({ host: "${host}", port: 0, backlog: 1 }, function () {
    console.log(this.address().port) })`;
  const child = spawn(process.execPath, ["-e", listen], { env: {} });
  onTestFinished(() => void child.kill("SIGKILL"));
  const port = Number(String(await once(child.stdout, "data")));
  child.kill("SIGSTOP");
  const attempt = () => expect(createClient(port).call("GET", "/", { timeoutMs: 100 })).rejects;
  await attempt().toMatchObject({ code: "ETIMEDOUT" });

  // Once a listener's queue is full, the kernel drops further attempts.
  const fillers = [1, 2, 3].map(() => connect(port, host).on("error", () => {}));
  onTestFinished(() => fillers.forEach((socket) => void socket.destroy()));
  await attempt().toThrow("accepted no connection in 0.1 s");
  expect(fillers.at(-1).connecting).toBe(true);
});
