export {
  type Bus,
  busSettings,
  connectBus,
  JETSTREAM_TIMEOUT_MS,
  startBusConnection,
  streamSettings,
} from "./connect.ts";
export { ensureStream } from "./ensure-stream.ts";
export { runJournalElection } from "./journal/election.ts";
export { type Change, changesJournal, getEntryKey, journalLimits, policyJournal } from "./journal/format.ts";
export { type JournalListener, JournalReader } from "./journal/reader.ts";
export type { JournalWriter } from "./journal/writer.ts";
export {
  LOOKUP_TIMEOUT_MS,
  type Lookup,
  policyCacheEndpoint,
  sendRequest,
  serveRequests,
  watcherEndpoint,
} from "./lookup.ts";
export { type PublishFailure, publishAll } from "./publish.ts";
export { DEFAULT_PULL_MESSAGES, isEndOfPull, limitPullSize, MAX_PULL_MESSAGES, type PullSize } from "./pull.ts";
export { encodeSubjectToken } from "./token.ts";
