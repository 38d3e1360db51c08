import { eventTypes, type Preemption } from "@classgate/audit-events";
import { subscribe } from "@classgate/audit-reader";
import type { Bus } from "@classgate/bus";
import type { PreemptionStore } from "@classgate/preemptions";

/** Events expire after an hour by default, so one read usually serves every page of a list. */
const LOOK_BACK_MS = 3600_000;

/** Returns the store that reads recorded preemptions back from the audit stream. */
export function createStreamStore(bus: Bus, signal: AbortSignal): PreemptionStore {
  let loadedSince = Number.POSITIVE_INFINITY;
  return {
    async load(time, onRecorded: (data: Preemption) => void) {
      if (time >= loadedSince) return;
      const since = new Date(time - LOOK_BACK_MS);
      // This service owns the stream, so it reads with its own clients.
      for await (const event of subscribe(
        { ...bus, imported: bus },
        { category: "preemption", since, follow: false, signal },
      )) {
        if (event.type === eventTypes.preemption) onRecorded(event.data);
      }
      signal.throwIfAborted();
      loadedSince = Math.min(loadedSince, since.getTime());
    },
  };
}
