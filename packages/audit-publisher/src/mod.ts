export { createBusSink } from "./bus-sink.ts";
export { computeFairShare } from "./fair-share.ts";
export { type AuditSink, auditSettings, publisherSettings } from "./sink.ts";
export { openStdout } from "./stdout.ts";
export { createStdoutSink } from "./stdout-sink.ts";
