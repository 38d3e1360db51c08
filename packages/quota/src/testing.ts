// Quotas and objects for tests.
import { type ClassQuotaEntry, toEntry } from "@classgate/policy";
import { formatCharges } from "./charges.ts";
import { UsageCounter } from "./counter.ts";
import { getScopeDigest, type LedgerSpec } from "./ledger.ts";

/** Returns the quota `name`, which selects every namespace and groups them by the label `team`. */
export function createQuota(spec: object, name = "teams"): ClassQuotaEntry {
  const metadata = { name, uid: `uid-${name}`, generation: 1 };
  return toEntry("classquotas", { metadata, spec: { namespaceSelector: {}, groupBy: "team", ...spec } }, "tenant");
}

export function createGoldQuota(hard: object, spec: object = {}, name?: string): ClassQuotaEntry {
  return createQuota({ priorityClasses: [{ names: ["gold"], hard }], ...spec }, name);
}

export function createGoldPod(cpu: string, metadata: object = {}): object {
  return {
    metadata,
    spec: { priorityClassName: "gold", containers: [{ name: "app", resources: { requests: { cpu } } }] },
  };
}

/** Returns the ledger of the group `shop`, which uses nothing. */
export function createEmptyLedgerSpec(quota: ClassQuotaEntry): LedgerSpec {
  const counter = new UsageCounter([]);
  counter.setQuota(quota.name, quota);
  counter.setNamespace("shop", { team: "shop" });
  const used = formatCharges(counter.getGroups(quota.name).get("shop")?.used ?? new Map());
  return {
    quota: quota.name,
    group: "shop",
    scope: getScopeDigest(quota),
    fencingToken: "",
    reservationToken: "",
    used,
    reservations: {},
  };
}
