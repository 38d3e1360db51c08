import { Histogram, Registry } from "prom-client";
import { expect, test } from "vitest";
import { registerSampledGauge, renderMetrics } from "./metrics.ts";

test("a name that two services use is described once, with a series for each", async () => {
  const registries = ["routes", "tenancy"].map((component, index) => {
    const registry = new Registry();
    registry.setDefaultLabels({ component });
    registerSampledGauge(registry, "classgate_leader", "1 on the leader.", () => index);
    return registry;
  });
  expect((await renderMetrics(registries)).trim().split("\n")).toEqual([
    "# HELP classgate_leader 1 on the leader.",
    "# TYPE classgate_leader gauge",
    'classgate_leader{component="routes"} 0',
    'classgate_leader{component="tenancy"} 1',
  ]);
});

test("a single registry renders as prom-client renders it", async () => {
  const registry = new Registry();
  const seconds = new Histogram({ name: "seconds", help: "Time.", labelNames: ["stage"], registers: [registry] });
  for (const stage of ["mutate", "validate"]) seconds.observe({ stage }, 0.1);
  registerSampledGauge(registry, "age", "Unknown so far.", () => Number.NaN);
  const getSortedLines = (page: string) => page.split("\n").sort();
  expect(getSortedLines(await renderMetrics([registry]))).toEqual(getSortedLines(await registry.metrics()));
});
