export { listAndWatchEvents } from "./event-watch.ts";
export { getPreemptorGroup } from "./metrics.ts";
export { PreemptionRecorder, preemptionSettings } from "./recorder.ts";
export { EVENT_REASONS, getEventCollection, type PreemptionReport, parseReport } from "./report.ts";
export { PreemptionResolver } from "./resolver.ts";
export { preemptionService } from "./service.ts";
export { getVictimKey, type PreemptionStore } from "./store.ts";
