import type { KubeClient } from "@classgate/kube";
import { registerLeaderGauge, type Service } from "@classgate/service-host";
import { Gauge } from "prom-client";
import { runWithLeaderElection } from "./leader-election.ts";
import { LeaderTerm } from "./leader-term.ts";

export interface ControllerDefinition {
  readonly client: KubeClient;
  readonly lease: { readonly namespace: string; readonly name: string };
  /** A gauge of the size of each of `queues`, which are the values of its `resource` label. */
  readonly backlogGauge?: { readonly name: string; readonly help: string; readonly queues: readonly string[] };
  /** This replica does not compete for the Lease until this resolves. It must resolve once `signal` is aborted. */
  waitUntilReady?(signal: AbortSignal): Promise<void>;
  /** Starts the work of one term. See `LeaderTerm.run`. */
  lead(term: LeaderTerm): void | Promise<void>;
}

/** Registers the controller's metrics, and calls `definition.lead` each time this replica acquires the Lease. */
export function startController(service: Service, definition: ControllerDefinition): void {
  const { client, lease, backlogGauge, waitUntilReady, lead } = definition;
  const { log, registry } = service;
  let activeTerm: LeaderTerm | undefined;

  registerLeaderGauge(registry, () => activeTerm?.signal.aborted === false);
  if (backlogGauge) {
    const { name, help, queues } = backlogGauge;
    new Gauge({
      name,
      help,
      labelNames: ["resource"],
      registers: [registry],
      collect() {
        for (const resource of queues) this.set({ resource }, activeTerm?.getQueueSize(resource) ?? 0);
      },
    });
  }

  service.spawn(async (signal) => {
    await waitUntilReady?.(signal);
    await runWithLeaderElection({ client, log, signal, ...lease }, async (leadership) => {
      activeTerm = new LeaderTerm(leadership);
      await activeTerm.run(lead).finally(() => (activeTerm = undefined));
    });
  });
}
