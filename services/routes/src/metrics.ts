import type { PolicySource } from "@classgate/policy-source";
import type { Report } from "@classgate/routes";
import { registerSampledGauge } from "@classgate/service-host";
import { Counter, Gauge, type Registry } from "prom-client";

/** What the gauges show. A standby's are all 0. */
export interface Progress {
  /** When the oldest change that is not applied yet was seen, by `performance.now()`. */
  readonly behindSince: number | undefined;
  report: Report | undefined;
  /** Returns the name of the active webhook configuration of each stage that has one. */
  listConfigurationNames(): string[];
}

export interface Metrics {
  progress: Progress | undefined;
  readonly writes: Counter<"result">;
  readonly repairs: Counter;
}

export function createMetrics(registry: Registry, source: PolicySource): Metrics {
  const registers = [registry];
  const metrics: Metrics = {
    progress: undefined,
    writes: new Counter({
      name: "classgate_routes_writes_total",
      help: "Writes of webhook configurations and admission policies.",
      labelNames: ["result"],
      registers,
    }),
    repairs: new Counter({
      name: "classgate_routes_repairs_total",
      help: "Writes that undid somebody else's change.",
      registers,
    }),
  };
  for (const result of ["ok", "failed"]) metrics.writes.inc({ result }, 0);

  const gauge = (name: string, help: string, sample: (progress: Progress) => number | undefined): void =>
    registerSampledGauge(registry, name, help, () => (metrics.progress && sample(metrics.progress)) ?? 0);
  gauge(
    "classgate_routes_lag_seconds",
    "How far the routes may be behind the policy.",
    ({ behindSince = performance.now() }) => Math.max(performance.now() - behindSince, source.ageMs) / 1000,
  );
  gauge(
    "classgate_routes_fallback",
    "1 while every governed create calls the webhook because of a failure.",
    ({ report }) => Number(report?.failure !== undefined),
  );
  gauge("classgate_routes_entries", "Webhook entries that the writer added.", ({ report }) => report?.entries);
  gauge(
    "classgate_routes_sent_namespaces",
    "Namespaces in which a rule has no match conditions.",
    ({ report }) => report?.sentNamespaces,
  );
  gauge(
    "classgate_routes_unrouted_grants",
    "Grants that match conditions omit because of a limit.",
    ({ report }) => report?.unroutedGrants,
  );
  new Gauge({
    name: "classgate_webhook_configurations",
    help: "Active webhook configurations of the chart, which renders a mutating and a validating one.",
    labelNames: ["mode"],
    registers,
    collect() {
      const names = metrics.progress?.listConfigurationNames() ?? [];
      const observeCount = names.filter((name) => name.endsWith("-observe")).length;
      this.set({ mode: "observe" }, observeCount);
      this.set({ mode: "enforce" }, names.length - observeCount);
    },
  });
  return metrics;
}
