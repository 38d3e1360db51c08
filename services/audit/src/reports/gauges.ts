import { type ClassKind, GRANT_NOTICE_MS } from "@classgate/policy";
import { Gauge, type Registry } from "prom-client";
import type { ScanResults } from "./scan-results.ts";

interface NamespaceCounts {
  readonly byKind: ReadonlyMap<string, number>;
  readonly grants: readonly { grant: string; expires: number; workloads: number }[];
}

/** Exposes the results of each namespace's last scan as metrics. Only the leader has time series. */
export class ScanGauges {
  /** Undefined until this replica has scanned, and while it is a standby. */
  #counts: Map<string, NamespaceCounts> | undefined;

  constructor(registry: Registry, listKinds: () => readonly ClassKind[]) {
    const listCounts = (): NamespaceCounts[] => [...(this.#counts?.values() ?? [])];
    const violations: Gauge<"kind"> = new Gauge({
      name: "classgate_existing_violations",
      help: "Class references in existing objects and templates that violate a rule, as of the last scan.",
      labelNames: ["kind"],
      registers: [registry],
      collect: () => {
        violations.reset();
        if (this.#counts) for (const { kind } of listKinds()) violations.set({ kind }, 0);
        for (const { byKind } of listCounts()) for (const [kind, count] of byKind) violations.inc({ kind }, count);
      },
    });
    const dependents: Gauge<"grant"> = new Gauge({
      name: "classgate_expiring_grant_workloads",
      help: "Workloads that are allowed only because of a ClassGrant in its last seven days, as of the last scan.",
      labelNames: ["grant"],
      registers: [registry],
      collect: () => {
        dependents.reset();
        for (const { grant, expires, workloads } of listCounts().flatMap(({ grants }) => grants)) {
          if (expiresSoon(expires, Date.now())) dependents.inc({ grant }, workloads);
        }
      },
    });
  }

  /** `scope` contains the namespaces that were scanned, or is undefined for all. */
  update({ namespaces, dependents }: ScanResults, scope: ReadonlySet<string> | undefined): void {
    const counts = new Map(scope && this.#counts);
    for (const name of scope ?? []) counts.delete(name);
    for (const name of [...namespaces.keys(), ...dependents.keys()]) {
      const grants = Array.from(dependents.get(name) ?? [], ([grant, { expires, uids }]) => {
        return { grant, expires, workloads: uids.size };
      });
      counts.set(name, { byKind: namespaces.get(name)?.byKind ?? new Map(), grants });
    }
    this.#counts = counts;
  }

  clear(): void {
    this.#counts = undefined;
  }
}

export function expiresSoon(expires: number | undefined, now: number): boolean {
  return expires !== undefined && now < expires && expires - now <= GRANT_NOTICE_MS;
}
