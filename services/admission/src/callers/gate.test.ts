import { sleep } from "@classgate/async";
import { expect, test, vi } from "vitest";
import { CallerGate, GATE_TIMING } from "./gate.ts";

const shortTiming = { ...GATE_TIMING, minDelayMs: 2, maxDelayMs: 4, podChecksPerSecond: 1000, otherTtlMs: 500 };
const waitUntilAllowedIs = (gate, admitted) =>
  vi.waitFor(async () => expect(await gate.isAllowed("a")).toBe(admitted), 10_000);

test("calls from a new address share one check, and later ones wait for none", async () => {
  const checkedAddresses = [];
  const gate = new CallerGate(async (address) => checkedAddresses.push(address) && address === "pod");
  expect(await Promise.all(["pod", "pod", "node", "node"].map((address) => gate.isAllowed(address)))).toEqual([
    false,
    false,
    true,
    true,
  ]);
  expect([gate.isAllowed("pod"), gate.isAllowed("node"), checkedAddresses]).toEqual([false, true, ["pod", "node"]]);
});

test("an address is denied when a pod acquires it, and allowed when the pod releases it", async () => {
  let isPod = false;
  const gate = new CallerGate(async () => isPod, shortTiming);
  await waitUntilAllowedIs(gate, true);
  isPod = true;
  await waitUntilAllowedIs(gate, false);
  isPod = false;
  await waitUntilAllowedIs(gate, true);
});

test("a failed check allows a new caller", async () => {
  expect(await new CallerGate(() => Promise.reject(new Error("403"))).isAllowed("a")).toBe(true);
});

test("a slow check delays only the first call, and its result still applies", async () => {
  let resolveCheck = (_isPod) => {};
  const slow = new Promise((resolve) => (resolveCheck = resolve));
  const gate = new CallerGate(() => slow, { ...GATE_TIMING, checkTimeoutMs: 1 });
  expect([await gate.isAllowed("a"), gate.isAllowed("a")]).toEqual([true, true]);
  resolveCheck(true);
  await waitUntilAllowedIs(gate, false);
});

test.each([
  [60_000, false],
  [0, true],
])("with a TTL of %d ms, failing checks leave a pod admitted: %s", async (podTtlMs, admitted) => {
  let checks = 0;
  const gate = new CallerGate(async () => ++checks === 1 || Promise.reject(new Error("503")), {
    ...shortTiming,
    podTtlMs,
  });
  expect(await gate.isAllowed("a")).toBe(false);
  await vi.waitFor(async () => expect([await gate.isAllowed("a"), checks > 2]).toEqual([admitted, true]), 10_000);
});

test("a check that extends its timeout delays the call until its result", async () => {
  const check = async (_address, { extendTimeout }) => {
    extendTimeout();
    await sleep(20);
    return true;
  };
  expect(await new CallerGate(check, { ...GATE_TIMING, checkTimeoutMs: 1 }).isAllowed("a")).toBe(false);
});

test("one call from a pod causes one check, and only another call causes the next", async () => {
  const checkCounts = { pod: 0, node: 0 };
  const check = async (address) => ++checkCounts[address] > 0 && address === "pod";
  const gate = new CallerGate(check, { ...shortTiming, otherTtlMs: 5000 });
  await Promise.all([gate.isAllowed("pod"), gate.isAllowed("node")]);
  await vi.waitFor(() => expect(checkCounts.node).toBeGreaterThan(10), 10_000);
  expect(checkCounts.pod).toBe(1);
  expect(gate.isAllowed("pod")).toBe(false);
  await vi.waitFor(() => expect(checkCounts.pod).toBe(2), 10_000);
});
