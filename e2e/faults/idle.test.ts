import { once } from "node:events";
import { createInterface } from "node:readline";
import { connect } from "node:tls";
import { createCa, issueCertificate } from "@classgate/pki";
import { expect, onTestFinished, test } from "vitest";
import { getDenoPath, Reaper, runtimes, waitUntil } from "../harness/mod.ts";

const commands = { node: [process.execPath], deno: [getDenoPath(), "run", "--no-config", "--allow-all"] };

test.each(runtimes)("%s disconnects idle and non-reading clients, and keeps an active one", async (runtime) => {
  const ca = await createCa({ commonName: "idle" });
  const { cert, key } = await issueCertificate(ca, {
    commonName: "idle",
    usages: ["server"],
    ipAddresses: ["127.0.0.1"],
  });
  const reaper = new Reaper();
  onTestFinished(() => reaper.close());
  const [program, ...flags] = commands[runtime];
  const env = { SETTINGS: JSON.stringify({ cert, key, limitMs: 2000 }), NO_COLOR: "1" };
  const server = reaper.spawn(program, [...flags, `${import.meta.dirname}/idle-server.ts`], { env });
  const lines = [];
  createInterface(server.stdout).on("line", (line) => lines.push(line));
  const port = Number(await waitUntil(() => lines.shift() ?? false));

  const sendRequest = (socket, path) => socket.write(`GET ${path} HTTP/1.1\r\nHost: x\r\n\r\n`);
  const openClient = async (path) => {
    const socket = connect({ host: "127.0.0.1", port, ca: ca.cert }).on("error", () => {});
    onTestFinished(() => void socket.destroy());
    await once(socket, "secureConnect");
    sendRequest(socket, path);
    return Object.assign(socket, { closeLine: `closed ${socket.localPort}` });
  };
  // The first to connect, so that a limit on age alone would end it before the others.
  const busy = (await openClient("/")).resume();
  const [idle, nonReading] = [(await openClient("/")).resume(), await openClient("/large")];
  await waitUntil(() => sendRequest(busy, "/") && lines.length >= 2);
  expect(lines.toSorted()).toEqual([idle.closeLine, nonReading.closeLine].toSorted());
});
