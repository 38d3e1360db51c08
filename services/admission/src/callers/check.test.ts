import { expect, test } from "vitest";
import { createCallerCheck } from "./check.ts";
import { SourceAddressSampler } from "./sampler.ts";

/** A cluster in which pod statuses list `podAddresses`, and probes come from each of `sources` in turn. */
function createCluster({ sources, podAddresses }) {
  const counts = { probes: 0, lists: 0 };
  const sendProbe = async () => {
    const source = sources[counts.probes++ % sources.length];
    if (source instanceof Error) throw source;
    return source;
  };
  const pods = {
    hasPrimaryAddress: async (address) => podAddresses.includes(address),
    hasAddress: async (address) => ++counts.lists > 0 && podAddresses.includes(address),
  };
  const sampler = new SourceAddressSampler(sendProbe, 100_000);
  const check = createCallerCheck({ pods, sampler, podIp: "10.1.0.1", log: { warn() {} } });
  return {
    counts,
    isPod: (address, state = "new", extendTimeout = () => {}) => check(address, { state, extendTimeout }),
  };
}

const apiServers = ["10.0.0.1", "10.0.0.2", "10.0.0.3", "10.0.0.4", "10.0.0.5"];

test.each(["new", "allowed"])("no %s API server counts as a pod, though pod statuses list them all", async (state) => {
  const { isPod } = createCluster({ sources: apiServers, podAddresses: [...apiServers, "10.1.0.2"] });
  for (const address of apiServers) expect(await isPod(address, state), address).toBe(false);
  expect(await isPod("10.1.0.2", state)).toBe(true);
});

test("a denied address is allowed once an API server calls from it", async () => {
  const sources = apiServers.slice(0, 1);
  const { isPod } = createCluster({ sources, podAddresses: ["10.0.0.2"] });
  expect(await isPod("10.0.0.2")).toBe(true);
  sources[0] = "10.0.0.2";
  expect(await isPod("10.0.0.2", "denied")).toBe(false);
});

test("an address that no pod status lists causes no probe", async () => {
  const { isPod, counts } = createCluster({ sources: apiServers, podAddresses: [] });
  expect([await isPod("10.0.0.1"), counts]).toEqual([false, { probes: 0, lists: 0 }]);
});

test("the check fails if one API server does not respond to probes", async () => {
  const { isPod } = createCluster({ sources: ["10.0.0.1", new Error("timeout")], podAddresses: ["10.0.0.2"] });
  await expect(isPod("10.0.0.2")).rejects.toThrow("timeout");
});

test("100 concurrent callers share one sample of probes", async () => {
  const podAddresses = Array.from({ length: 100 }, (_, index) => `10.2.0.${index}`);
  const { isPod, counts } = createCluster({ sources: apiServers, podAddresses });
  expect(new Set(await Promise.all(podAddresses.map((address) => isPod(address))))).toEqual(new Set([true]));
  expect(counts.probes).toBeGreaterThanOrEqual(64);
  expect(counts.probes).toBeLessThan(2 * 64);
});

test.each([
  { address: "fd00::2", source: "10.0.0.1", expected: true, lists: 0 },
  { address: "fd00::1", source: "fd00::1", expected: false, lists: 0 },
  { address: "fd00::2", source: "fd00::1", expected: true, lists: 1 },
  { address: "fd00::3", source: "fd00::1", expected: false, lists: 1 },
])(
  "on dual stack with an API server at $source, $address is a pod: $expected, after $lists lists of all pods",
  async ({ address, source, expected, lists }) => {
    const { isPod, counts } = createCluster({ sources: [source], podAddresses: ["fd00::1", "fd00::2"] });
    expect([await isPod(address), counts.lists]).toEqual([expected, lists]);
  },
);

test("each successful probe extends the timeout, so that a slow API server does not let a pod in", async () => {
  const { isPod, counts } = createCluster({ sources: apiServers, podAddresses: ["10.1.0.2"] });
  let extensionCount = 0;
  expect(await isPod("10.1.0.2", "new", () => extensionCount++)).toBe(true);
  expect([extensionCount > 64, counts.probes >= 64]).toEqual([true, true]);
});
