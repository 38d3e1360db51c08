import { classQuotas, type QuotaItem, quantityToNumber, quotaKinds } from "@classgate/policy";
import { classQuotaLedgers, getLedgerName, type Ledger, listLimitUsages, type UsageCounter } from "@classgate/quota";
import { Counter, Gauge, type Registry } from "prom-client";

interface LeaderState {
  readonly counter: UsageCounter;
  readonly ledgers: { readonly items: ReadonlyMap<string, Ledger> };
}

const LIMIT_GAUGES = {
  used: "What a group uses of a ClassQuota's limit, in objects, cores or bytes.",
  hard: "A ClassQuota's limit for a group, in objects, cores or bytes.",
} as const;

export class QuotaMetrics {
  /** Set while this replica leads. Only then do the gauges have series. */
  state: LeaderState | undefined;
  readonly #writes: Counter<"resource" | "result">;

  constructor(registry: Registry) {
    const registers = [registry];
    this.#writes = new Counter({
      name: "classgate_quota_writes_total",
      help: "Writes of ledgers and of status.",
      labelNames: ["resource", "result"],
      registers,
    });
    for (const { resource } of [classQuotaLedgers, classQuotas])
      for (const result of ["ok", "failed"]) this.#writes.inc({ resource, result }, 0);
    for (const field of ["used", "hard"] as const) {
      const gauge: Gauge = new Gauge({
        name: `classgate_quota_${field}`,
        help: LIMIT_GAUGES[field],
        labelNames: ["quota", "group", "class_kind", "classes", "resource"],
        registers,
        collect: () => this.#collectLimits(gauge, field),
      });
    }
    const reservations: Gauge = new Gauge({
      name: "classgate_quota_reservations",
      help: "Objects that admission has reserved and that are not counted yet.",
      labelNames: ["quota"],
      registers,
      collect: () => this.#collectReservations(reservations),
    });
  }

  /** Settles as `write` does, and counts its result. */
  async countWrite(resource: string, write: Promise<unknown>): Promise<void> {
    let result = "failed";
    try {
      await write;
      result = "ok";
    } finally {
      this.#writes.inc({ resource, result });
    }
  }

  #collectLimits(gauge: Gauge, field: keyof typeof LIMIT_GAUGES): void {
    gauge.reset();
    const counter = this.state?.counter;
    for (const quota of counter?.listQuotas() ?? []) {
      for (const [group, { used }] of counter?.getGroups(quota.name) ?? []) {
        for (const limit of listLimitUsages(quota, used)) {
          const labels = { quota: quota.name, group, ...getItemLabels(limit.item), resource: limit.resource };
          gauge.set(labels, quantityToNumber(limit[field]));
        }
      }
    }
  }

  #collectReservations(gauge: Gauge): void {
    gauge.reset();
    for (const [name, { spec }] of this.state?.ledgers.items ?? []) {
      const quota = this.state?.counter.getQuota(spec.quota);
      if (quota && getLedgerName(quota, spec.group) === name)
        gauge.inc({ quota: quota.name }, Object.keys(spec.reservations).length);
    }
  }
}

function getItemLabels({ key, names, minValue }: QuotaItem): { class_kind: string; classes: string } {
  return { class_kind: quotaKinds[key].kind.kind, classes: names?.join(",") ?? `>=${minValue}` };
}
