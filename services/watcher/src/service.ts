import { sleep } from "@classgate/async";
import {
  type Bus,
  changesJournal,
  runJournalElection,
  serveRequests,
  streamSettings,
  watcherEndpoint,
} from "@classgate/bus";
import type { KubeClient } from "@classgate/kube";
import { createInformerFactory, FRESHNESS_VERIFICATION_MS, watchSettings } from "@classgate/policy-source";
import type { ServiceDefinition } from "@classgate/service-host";

const { tenantLabel, liveReadRate } = watchSettings;
const settings = { ...streamSettings, tenantLabel, liveReadRate };

/** A leader that cannot reach the API server becomes unready after the first timeout, and steps down after the second. */
const UNREADY_TIMEOUT_MS = 15_000;
const STEP_DOWN_TIMEOUT_MS = 60_000;

/** Writes the watched objects to the journal of changes, and serves uncached reads. */
export const watcher: ServiceDefinition<typeof settings, { bus: Bus; client: KubeClient }> = {
  name: "watcher",
  settings,
  start({ service, bus, client }) {
    const { log } = service;
    const startInformer = createInformerFactory(service, client);
    /** Set while this replica is the leader. */
    let getDisconnectedMs: (() => number) | undefined;
    service.addReadinessCheck("the API server", () => (getDisconnectedMs?.() ?? 0) <= UNREADY_TIMEOUT_MS);
    runJournalElection(service, bus, changesJournal, async (writer, signal) => {
      const { cluster, read } = startInformer(
        { onPart: (resource, name, part) => writer.set(resource, name, part) },
        signal,
      );
      writer.ageMs = () => cluster.ageMs;
      void cluster.synced.then(() => {
        writer.complete();
        serveRequests({ bus, log, signal }, watcherEndpoint, async (lookup) => {
          if (lookup.proveFresh) cluster.verifyFreshnessFor(FRESHNESS_VERIFICATION_MS);
          await read(lookup);
          return writer.flush();
        });
      });

      const start = performance.now();
      getDisconnectedMs = () =>
        Math.min(performance.now() - start, ...Array.from(cluster.reflectors.values(), ({ ageMs }) => ageMs));
      try {
        while (!signal.aborted) {
          const disconnectedMs = getDisconnectedMs();
          if (disconnectedMs >= STEP_DOWN_TIMEOUT_MS)
            throw new Error(`no response from the API server for ${Math.round(disconnectedMs)} ms`);
          await sleep(STEP_DOWN_TIMEOUT_MS - disconnectedMs, signal);
        }
      } finally {
        getDisconnectedMs = undefined;
      }
    });
  },
};
