import { sendHttpRequest } from "../http.ts";
import { ManagedProcess, type ProcessSpec } from "../managed-process.ts";
import { Metrics } from "../metrics.ts";
import { loopback } from "../ports.ts";
import type { Reaper } from "../reaper.ts";

export interface ReplicaSpec extends ProcessSpec {
  root: string;
  ports: Readonly<Record<string, number>>;
}

/** The process that emulates one pod. */
export class Replica extends ManagedProcess {
  /** The host directory of the pod's root: its volumes are under it, at their mount paths. */
  readonly root: string;
  /** Its loopback ports, by the names of the container's ports. */
  readonly ports: Readonly<Record<string, number>>;
  /** Whether its Service would send it new connections: it has been seen ready, and not stopped since. */
  inService = false;

  constructor(spec: ReplicaSpec, reaper: Reaper, logDirectory: string) {
    super(spec, reaper, logDirectory);
    this.root = spec.root;
    this.ports = spec.ports;
  }

  /** The HTTPS URL, or the client URL for NATS. */
  get url(): string {
    const { https, client } = this.ports;
    return client ? `tls://${loopback}:${client}` : `https://${loopback}:${https}`;
  }

  /** The base URL of /livez, /readyz and /metrics, or the monitoring URL for NATS. */
  get healthUrl(): string {
    return `http://${loopback}:${this.ports.health ?? this.ports.monitor}`;
  }

  override async isReady(): Promise<boolean> {
    this.inService = await super.isReady();
    return this.inService;
  }

  override signal(signal: NodeJS.Signals): void {
    if (signal === "SIGTERM" || signal === "SIGKILL") this.inService = false;
    super.signal(signal);
  }

  async scrapeMetrics(): Promise<Metrics> {
    return new Metrics((await sendHttpRequest(`${this.healthUrl}/metrics`)).text);
  }
}
