import type { AuditSink } from "@classgate/audit-publisher";
import type { Bus } from "@classgate/bus";
import { startController } from "@classgate/controller";
import type { KubeClient } from "@classgate/kube";
import type { PolicySource } from "@classgate/policy-source";
import { PreemptionRecorder } from "@classgate/preemptions";
import type { ServiceDefinition } from "@classgate/service-host";
import { monitorHeartbeats } from "./heartbeat-monitor.ts";
import { createStreamStore } from "./preemption-store.ts";
import { Reporter } from "./reports/reporter.ts";
import { Evictor } from "./retention/evictor.ts";
import { maintainStream } from "./retention/stream.ts";
import { settings } from "./settings.ts";
import { runSinks } from "./sinks/run.ts";
import type { Sink } from "./sinks/sink.ts";

export interface AuditDependencies {
  readonly bus: Bus;
  readonly client: KubeClient;
  /** The destinations of the stream's events, by name. */
  readonly sinks: ReadonlyMap<string, Sink>;
  /** Publishes this service's own events. */
  readonly audit: AuditSink;
  /** If undefined, scans are disabled. */
  readonly source: PolicySource | undefined;
}

/** Maintains the audit stream, delivers events to the sinks, records gaps and preemptions, and reports existing violations. */
export const auditService: ServiceDefinition<typeof settings, AuditDependencies> = {
  name: "audit",
  settings,
  async start({ service, bus, client, sinks, audit, source }) {
    const { config, log } = service;
    const evictor = new Evictor(service, bus, audit);
    const reporter = source && new Reporter(service, client, source);
    const recorder = config.preemptions ? new PreemptionRecorder(service, client, audit) : undefined;
    await maintainStream(service, bus);
    runSinks(service, bus, sinks);
    startController(service, {
      client,
      lease: { namespace: config.namespace, name: "classgate-audit" },
      async lead(term) {
        reporter?.start(term);
        await Promise.all([
          evictor.run(term.signal),
          recorder?.run(term, createStreamStore(bus, term.signal)),
          monitorHeartbeats({ bus, log, clusterName: config.clusterName, signal: term.signal }),
        ]);
      },
    });
  },
};
