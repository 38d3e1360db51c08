import { auditSettings } from "@classgate/audit-publisher";
import {
  type Bus,
  changesJournal,
  JournalReader,
  type JournalWriter,
  LOOKUP_TIMEOUT_MS,
  policyCacheEndpoint,
  policyJournal,
  runJournalElection,
  sendRequest,
  serveRequests,
  streamSettings,
  watcherEndpoint,
} from "@classgate/bus";
import { sourceSettings } from "@classgate/policy-source";
import type { ServiceDefinition } from "@classgate/service-host";
import { registerCacheMetrics } from "./cache-metrics.ts";
import { createHistoryFactory } from "./history.ts";
import { Materializer } from "./materializer.ts";

const settings = { ...auditSettings, ...streamSettings, ...sourceSettings };

/** Follows the watcher's journal, writes the entries that decisions are made from to its own, and forwards lookups. */
export const policyCache: ServiceDefinition<typeof settings, { bus: Bus }> = {
  name: "policy-cache",
  settings,
  start({ service, bus }) {
    const { log } = service;
    const { tenantLabel } = service.config;
    let activeWriter: JournalWriter | undefined;
    registerCacheMetrics(service.registry, service.config, () => activeWriter?.entries() ?? []);

    const createRecorder = createHistoryFactory(service, bus);
    runJournalElection(service, bus, policyJournal, async (writer, signal) => {
      activeWriter = writer;
      const history = createRecorder(() => writer.entries(), signal);
      const changes = new JournalReader(
        bus,
        changesJournal,
        log,
        new Materializer({ writer, tenantLabel, log, history }),
      );
      writer.ageMs = () => changes.ageMs;
      serveRequests({ bus, log, signal }, policyCacheEndpoint, async (lookup) => {
        await changes.waitForPosition(await sendRequest(bus, watcherEndpoint, lookup), LOOKUP_TIMEOUT_MS);
        return writer.flush();
      });
      await changes.run(signal);
      activeWriter = undefined;
    });
  },
};
