import { Readable } from "node:stream";
import { sleep } from "@classgate/async";
import { expect, test } from "vitest";
import { createPodAddressLookup } from "./pod-addresses.ts";

const pod = (ips, metadata = {}) => ({
  metadata: { name: "web", namespace: "oil", ...metadata },
  status: { podIPs: ips.map((ip) => ({ ip })) },
});
const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();

/** Like the API server, it selects by the primary address alone. */
function createLookup(pods, onList = () => {}) {
  const call = async (_method, _path, { query }) => {
    onList();
    const selected = /status\.podIP=([^,]+)/.exec(query.fieldSelector)?.[1];
    return { metadata: {}, items: pods.filter(({ status }) => !selected || status.podIPs[0].ip === selected) };
  };
  const open = async (...args) => Readable.from([Buffer.from(JSON.stringify(await call(...args)))]);
  return createPodAddressLookup({ call, open }, ["kube-system"]);
}

test.each([
  ["10.0.0.2", true],
  ["fd00::2", true],
  ["10.0.0.3", false],
  ["fd00::3", false],
  ["10.0.0.4", true],
  ["10.0.0.5", false],
  ["fd00::9", false],
])("%s is a pod's own address: %s", async (address, isPod) => {
  const lookup = createLookup([
    pod(["10.0.0.2", "fd00::2"]),
    pod(["10.0.0.3", "fd00::3"], { namespace: "kube-system" }),
    pod(["10.0.0.4"], { deletionTimestamp: inSeconds(3600) }),
    pod(["10.0.0.5"], { deletionTimestamp: inSeconds(-60) }),
  ]);
  expect(await lookup.hasAddress(address)).toBe(isPod);
  expect(await lookup.hasPrimaryAddress(address)).toBe(isPod && address.startsWith("10."));
});

test("100 concurrent lookups share two lists of all pods, and a later lookup waits for the interval", async () => {
  let listCount = 0;
  const lookup = createLookup([], () => listCount++);
  await Promise.all(Array.from({ length: 100 }, (_, index) => lookup.hasAddress(`fd00::${index}`)));
  expect(listCount).toBe(2);
  expect(await Promise.race([lookup.hasAddress("fd00::1"), sleep(100).then(() => "pending")])).toBe("pending");
  expect(listCount).toBe(2);
});
