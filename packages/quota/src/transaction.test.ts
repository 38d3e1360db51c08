import { type ClassQuotaEntry, quotaLimits } from "@classgate/policy";
import { expect, test } from "vitest";
import { formatCharges, getCharges } from "./charges.ts";
import { getLedgerTotals } from "./ledger.ts";
import { createEmptyLedgerSpec, createGoldPod, createGoldQuota } from "./testing.ts";
import { LedgerTransaction, type ReservationRequest } from "./transaction.ts";
import { getObjectUsage, type ObjectUsage } from "./usage.ts";

const QUOTA = createGoldQuota({ "requests.cpu": 3 });

function createRequest(
  uid: string,
  cpu: string,
  quota: ClassQuotaEntry = QUOTA,
  baseVersion?: string,
): ReservationRequest {
  const charges = getCharges(quota, getObjectUsage("pods", createGoldPod(cpu)) as ObjectUsage);
  const target = { consumer: "pods", namespace: "shop", name: uid, uid, baseVersion } as const;
  return { quota, charges, target, reviewId: `review-${uid}`, isBinding: true };
}

const createTransaction = () => new LedgerTransaction(createEmptyLedgerSpec(QUOTA));
const getReservedCpu = ({ spec }: LedgerTransaction) =>
  Object.values(formatCharges(getLedgerTotals(spec)))[0]?.["requests.cpu"];

test("reserves the requests that fit, in order", () => {
  const transaction = createTransaction();
  const results = ["2", "2", "1"].map((cpu, index) => transaction.reserve(createRequest(`pod-${index}`, cpu)));
  expect(results.map(({ isReserved = false }) => isReserved)).toEqual([true, false, true]);
  expect(getReservedCpu(transaction)).toBe("3");
});

test("two reviews of one request share a reservation until both release it", () => {
  const transaction = createTransaction();
  const request = createRequest("pod", "3");
  expect([transaction.reserve(request), transaction.reserve(request)]).toMatchObject(
    Array(2).fill({ isReserved: true }),
  );
  transaction.release(request.target);
  expect(getReservedCpu(transaction)).toBe("3");
  transaction.release(request.target);
  expect(transaction.spec.reservations).toEqual({});
});

test("updates of one version reserve the largest increase, and updates of different versions their sum", () => {
  const transaction = createTransaction();
  for (const cpu of ["1", "2", "1"]) transaction.reserve(createRequest("pod", cpu, QUOTA, "7"));
  expect(getReservedCpu(transaction)).toBe("2");
  transaction.reserve(createRequest("pod", "1", QUOTA, "8"));
  expect(getReservedCpu(transaction)).toBe("3");
});

test.each<[string, ClassQuotaEntry, string | undefined]>([
  ["limit", createGoldQuota({ "requests.cpu": 5 }), undefined],
  ["resource", createGoldQuota({ count: 5 }), "uncounted"],
  [
    "class",
    createGoldQuota({}, { priorityClasses: [{ names: ["gold", "silver"], hard: { "requests.cpu": 3 } }] }),
    "uncounted",
  ],
  ["groupBy", createGoldQuota({ "requests.cpu": 3 }, { groupBy: "owner" }), "uncounted"],
])("tells whether a changed %s needs a recount", (_field, quota, expected) => {
  expect(createTransaction().reserve(createRequest("pod", "1", quota)).failure).toBe(expected);
});

test("reserves nothing beyond the limit of pending reservations", () => {
  const transaction = createTransaction();
  for (let index = 0; index < quotaLimits.reservations; index++)
    transaction.reserve(createRequest(`pod-${index}`, "1m"));
  expect(transaction.reserve(createRequest("last", "1m"))).toEqual({ failure: "full", violations: [] });
});
