import { AggregatorRegistry, Gauge, type Registry } from "prom-client";

/** Registers a gauge that calls `sample` at each scrape. */
export function registerSampledGauge(registry: Registry, name: string, help: string, sample: () => number): void {
  new Gauge({
    name,
    help,
    registers: [registry],
    collect() {
      this.set(sample());
    },
  });
}

/** Returns `registries` in the exposition format, merged, since Prometheus rejects a metric that is described twice. */
export async function renderMetrics(registries: readonly Registry[]): Promise<string> {
  const samples = await Promise.all(registries.map((registry) => registry.getMetricsAsJSON()));
  return AggregatorRegistry.aggregate(samples).metrics();
}
