import { execFile } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { findPrograms, getPackageRoot, parseManifests } from "./mod.ts";

const programs = await findPrograms(["helm"]);

export const getChartPath = (...path) => join(getPackageRoot(), "deploy/charts/classgate", ...path);
export const getPresetPath = (name) => getChartPath("presets", `${name}.yaml`);
export const presets = readdirSync(getChartPath("presets")).map((file) => file.replace(".yaml", ""));
export const installableCharts = [
  "classgate",
  ...readdirSync(getChartPath("charts")).filter((name) => name !== "library"),
];

/** Packages the charts into `directory`, as a release does. Returns a function from a chart's name to its archive. */
export async function packageCharts(directory, image = "classgate") {
  mkdirSync(directory, { recursive: true });
  const env = {
    PATH: [dirname(programs.helm), process.env.PATH].join(delimiter),
    HOME: directory,
    KUBECONFIG: "/dev/null",
  };
  await promisify(execFile)("sh", [join(getPackageRoot(), "scripts/package-charts"), image, directory], { env });
  const files = readdirSync(directory);
  return (name) =>
    join(
      directory,
      files.find((file) => file.startsWith(`${name}-`)),
    );
}

/** Runs helm with `values` on its standard input, and returns its output. It can reach only the cluster of `kubeconfig`. */
export async function runHelm(args, { values, kubeconfig = "/dev/null" } = {}) {
  const running = promisify(execFile)(programs.helm, [...args, ...(values ? ["--values", "-"] : [])], {
    env: { ...process.env, KUBECONFIG: kubeconfig, GOGC: "400" },
    maxBuffer: 64 << 20,
  });
  running.child.stdin.end(values && JSON.stringify(values));
  return (await running).stdout;
}

export async function renderManifests(values = {}, chart = getChartPath()) {
  return parseManifests(await runHelm(["template", "classgate", chart, "--namespace", "classgate"], { values }));
}

export const filterByKind = (manifests, ...kinds) => manifests.filter(({ kind }) => kinds.includes(kind));

export function findManifest(manifests, kind, name) {
  return filterByKind(manifests, kind).find(({ metadata }) => metadata.name === name);
}

/** Values that enable every option that needs no other project's CRD. */
export const allOptionValues = {
  global: {
    selfService: { enabled: true },
    clusterQueues: true,
    image: { repository: "example.com/classgate", digest: `sha256:${"0".repeat(64)}`, pullSecrets: ["registry"] },
    scrapers: [{ namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": "monitoring" } } }],
  },
  dashboard: { enabled: true },
  admission: {
    port: 10250,
    apiServerCIDRs: ["172.16.0.0/28"],
    clientCA: "an authority\n",
    maxStaleness: 86_400_000,
    autoscaling: { enabled: true },
    v8Flags: ["--max-lazy"],
    probes: { liveness: { timeoutSeconds: 9 } },
    podLabels: { team: "platform" },
    nodeSelector: { pool: "system" },
    tolerations: [{ operator: "Exists" }],
  },
  audit: {
    sinks: ["stdout", "http", "events"],
    http: { url: "https://example.com/$(HOME)", tokenSecret: "sink", ca: "an authority\n" },
  },
  catalog: { service: { type: "NodePort", annotations: { owner: "platform" } } },
  certificates: { extraNames: ["catalog.example.com", "192.0.2.1", "2001:db8::1"] },
  nats: { clients: [{ ipBlock: { cidr: "192.0.2.0/24" } }], probes: { startup: { failureThreshold: 720 } } },
};
