// Every subject is classgate.audit.<category>.<owner>.<detail>, so that one filter can select a tenant's events of all
// categories, and a full stream can be purged for a single owner.
import { encodeSubjectToken } from "@classgate/bus";
import { type AuditEvent, eventTypes } from "./schemas.ts";

export const AUDIT_STREAM = "CLASSGATE_AUDIT";
export const AUDIT_SUBJECTS = "classgate.audit.>";

/** The owner of an event: a tenant, a namespace without a tenant, or the cluster if both are unset. */
export interface EventOwner {
  readonly tenant: string | null;
  readonly namespace?: string | undefined;
}

/** An event without its envelope. `time` is in milliseconds. Without `id`, the sink generates a unique one. */
export type EventDraft<E = AuditEvent> = E extends AuditEvent
  ? Pick<E, "type" | "data"> & { holder: EventOwner; time?: number; id?: string | undefined }
  : never;

export const CLUSTER_OWNER: EventOwner = { tenant: null };

/** No encoded name has this prefix. */
const NAMESPACE_PREFIX = "==";

export function encodeOwnerToken({ tenant, namespace }: EventOwner): string {
  return tenant === null && namespace
    ? NAMESPACE_PREFIX + encodeSubjectToken(namespace)
    : encodeSubjectToken(tenant ?? "");
}

export function decodeOwnerToken(encoded: string): EventOwner {
  const decode = (name: string): string => decodeURIComponent(name.replaceAll("=", "%"));
  if (encoded.startsWith(NAMESPACE_PREFIX)) return { tenant: null, namespace: decode(encoded.slice(2)) };
  return encoded === encodeSubjectToken("") ? CLUSTER_OWNER : { tenant: decode(encoded) };
}

export function getEventSubject(draft: EventDraft): string {
  const [category, detail] = getEventTopic(draft);
  return `classgate.audit.${category}.${encodeOwnerToken(draft.holder)}.${detail}`;
}

export function splitSubject(subject: string): { holder: string; detail: string } {
  const [, , , holder = encodeSubjectToken(""), detail = ""] = subject.split(".");
  return { holder, detail };
}

function getEventTopic({
  type,
  data,
}: EventDraft): [category: "decision" | "policy" | "preemption" | "gap", detail: string] {
  switch (type) {
    case eventTypes.decision:
      return ["decision", data.outcome];
    case eventTypes.preemption:
      return ["preemption", data.verified ? "verified" : "unverified"];
    case eventTypes.gap:
    case eventTypes.gapV2:
      return ["gap", data.reason];
    case eventTypes.change:
    case eventTypes.changeV2:
    case eventTypes.changeV3:
      return ["policy", "change"];
    case eventTypes.baseline:
    case eventTypes.baselineV2:
    case eventTypes.baselineV3:
      return ["policy", "baseline"];
    case eventTypes.baselineEnd:
      return ["policy", "baseline-end"];
  }
}
