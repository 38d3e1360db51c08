export { encodeEvent } from "./envelope.ts";
export {
  HEARTBEAT_INTERVAL_MS,
  HEARTBEAT_SUBJECT_PREFIX,
  HEARTBEAT_SUBJECTS,
  type Heartbeat,
  parseHeartbeat,
} from "./heartbeat.ts";
export {
  type AuditEvent,
  type BaselineEnd,
  type BaselineEntry,
  type ClassDefinitionState,
  type ClassGrantState,
  type ClassPolicyState,
  type ClassQuotaState,
  type ClassState,
  type DecisionData,
  type DecisionEvent,
  type EntryState,
  eventSchema,
  eventTypes,
  type Gap,
  type GapV2,
  type NamespaceState,
  type OutageState,
  type Outcome,
  outcomes,
  type PolicyChange,
  type Preemption,
  type PreemptionParty,
  parseEvent,
  type TenantState,
  typeNames,
} from "./schemas.ts";
export { getSinkDurableName, type SinkName, sinkNames } from "./sink-names.ts";
export {
  AUDIT_STREAM,
  AUDIT_SUBJECTS,
  CLUSTER_OWNER,
  decodeOwnerToken,
  type EventDraft,
  type EventOwner,
  encodeOwnerToken,
  getEventSubject,
  splitSubject,
} from "./subjects.ts";
export { truncateText } from "./text.ts";
export { matchesTopics, topicNames } from "./topics.ts";
