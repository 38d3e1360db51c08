import { dirname } from "node:path";
import { deepmergeCustom } from "deepmerge-ts";
import { getPresetPath, renderChart } from "./chart.ts";
import type { Host } from "./host.ts";
import type { ChartOptions, SandboxOptions, ServiceName, Values } from "./options.ts";

/** As Helm merges values: maps key by key, and lists whole. */
export const mergeValues: (...layers: Values[]) => Values = deepmergeCustom({ mergeArrays: false }) as never;

/** Returns the values files for Helm, with the sandbox's own after the presets. */
export function writeValuesFiles(
  host: Host,
  { presets = [], values = {} }: ChartOptions,
  sandboxValues: Values = {},
): string[] {
  return [
    ...presets.map(getPresetPath),
    host.write("values.json", JSON.stringify(mergeValues(sandboxValues, values), null, 2)),
  ];
}

/** Returns the requested values as one object. `--set` has its own grammar, so Helm renders a chart that echoes them. */
export async function resolveRequestedValues(host: Host, helm: string, asked: ChartOptions): Promise<Values> {
  if (!asked.presets?.length && !asked.set?.length) return asked.values ?? {};
  const chart = dirname(host.write("values/Chart.yaml", "{apiVersion: v2, name: values, version: 0.0.0}"));
  host.write("values/templates/values.yaml", "values: {{ toJson .Values }}");
  const [echo] = await renderChart(helm, chart, writeValuesFiles(host, asked), asked.set);
  return echo?.values ?? {};
}

export interface SandboxValuesOptions {
  requested: Values;
  /** The charts that have a Deployment. */
  services: readonly ServiceName[];
  replicas: SandboxOptions["replicas"];
  /** The CA of the certificates that the sandbox issues, if it does. */
  ca: string | undefined;
}

/** Returns the values that fit the chart on one host and enable its optional features. */
export function buildSandboxValues({ requested: asked, services, replicas = {}, ca }: SandboxValuesOptions): Values {
  const replicaValues = services.map((service) => [service, { replicas: replicas[service] ?? 1 }]);
  return mergeValues(Object.fromEntries(replicaValues), {
    global: {
      nats: { replicas: replicas.nats ?? 1 },
      ...(!asked.global?.besideCapsule && { selfService: { enabled: true } }),
      clusterQueues: true,
      certificates: ca === undefined ? { mode: "self-managed" } : { mode: "existing", caBundle: ca },
    },
    certificates: { extraNames: ca === undefined ? ["localhost", "127.0.0.1"] : [] },
    // The sandbox's balancer drops a stopping replica at once, so no shutdown delay is needed.
    admission: { shutdownDelay: 0 },
    catalog: { shutdownDelay: 0 },
  });
}
