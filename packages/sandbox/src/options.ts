import type { Json, Manifest } from "./api-client.ts";

export const defaultServices = ["watcher", "policy-cache", "admission", "tenancy", "catalog", "audit"] as const;
/** The name of a Deployment, without `classgate-`. The chart decides which there are. */
export type ServiceName = string;
/** A service, or `nats`. */
export type Workload = string;
export type Runtime = "deno" | "node";
export type Values = Record<string, Json>;

/** Helm's input, where each field overrides the previous ones. The sandbox's own values come after the presets. */
export interface ChartOptions {
  /** Names of files in the umbrella chart's `presets`. */
  presets?: readonly string[] | undefined;
  values?: Values | undefined;
  /** Arguments of `--set`. */
  set?: readonly string[] | undefined;
}

export interface SandboxOptions extends ChartOptions {
  /** By default a temporary directory, which is deleted at the end. */
  dir?: string | undefined;
  /** Another checkout, whose charts and `dist/` run until the first `upgrade`. */
  root?: string;
  runtime?: Runtime;
  /** Such as 1.30 or 1.33.4. By default CLASSGATE_SANDBOX_KUBERNETES, or any supported version that is installed. */
  kubernetes?: string | undefined;
  /**
   * Which of the chart's Deployments run; by default all. NATS runs if the chart has it. Certificates are self-managed,
   * as in a cluster, if this names `certificates` or the installation starts compact. Otherwise the sandbox issues them.
   */
  services?: readonly ServiceName[];
  /** One each by default. NATS takes 1 or 3. */
  replicas?: Partial<Record<Workload, number>>;
  env?: Partial<Record<Workload, Record<string, string>>>;
  /** Arguments to prepend to a command, such as `taskset -c 0`. */
  prefix?: Partial<Record<Workload, readonly string[]>>;
  /** Applied before the chart, such as other projects' CRDs. */
  manifests?: readonly Manifest[];
  /** Whether kube-controller-manager runs. It does by default. */
  controllers?: boolean;
  /** The services that reach the API server through an ApiProxy, one each. `true` is the watcher. */
  proxy?: boolean | readonly ServiceName[];
  apiServerArguments?: readonly string[];
  progress?: (line: string) => void;
  /** Aborts the start-up. */
  signal?: AbortSignal;
}
