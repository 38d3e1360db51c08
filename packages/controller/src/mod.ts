export { LEASE_RENEW_MS } from "./leader-election.ts";
export { LeaderTerm } from "./leader-term.ts";
export { startController } from "./runner.ts";
export { FAST_RETRIES, type WorkQueue } from "./work-queue.ts";
