import { type DecisionData, eventTypes, truncateText } from "@classgate/audit-events";
import type { AuditSink, auditSettings } from "@classgate/audit-publisher";
import type { Config } from "@classgate/config";
import { asList, asObject, type ClassFinding, formatApiVersion } from "@classgate/policy";
import type { PolicySource } from "@classgate/policy-source";
import type { HandlerDependencies } from "./dependencies.ts";
import type { WriteRequest } from "./review.ts";
import type { settings } from "./settings.ts";

const MAX_MESSAGE_LENGTH = 4096;
/** One class can violate many blocks: a thousand policies may be under `warn` or `audit`. */
const MAX_FINDINGS_PER_EVENT = 10;

/** Returns a function that publishes to `sink` one audit event for each class of an object, with all its findings. */
export function createAuditRecorder(
  sink: AuditSink,
  { audit, clientCaFile }: Config<Pick<typeof auditSettings & typeof settings, "audit" | "clientCaFile">>,
  source: Pick<PolicySource, "policy">,
): (
  ...args: [...Parameters<HandlerDependencies["record"]>, requestKey?: string | undefined, group?: string | undefined]
) => void {
  if (audit === "off") return () => {};
  // With a client CA configured, the TLS handshake rejects every other client.
  const verified = clientCaFile !== undefined;
  const isAudited = ({ outcome, grant }: ClassFinding): boolean =>
    outcome !== "allowed" || grant?.expires !== undefined || audit === "all";

  return (request, result, { remoteAddress }, requestKey, group) => {
    const findings = result.findings.filter(isAudited);
    if (findings.length === 0) return;
    const object = getObjectReference(request);
    const namespace = source.policy.getNamespace(request.namespace);
    const tenant = result.tenant?.name ?? namespace?.tenant ?? null;
    for (const [index, [finding, ...others]] of [...groupByClass(findings)].entries()) {
      const { grant } = finding;
      const data: DecisionData = {
        requestUid: request.uid,
        operation: request.operation,
        user: truncateText(request.userInfo.username),
        object,
        tenant,
        group,
        tenantGeneration: result.tenant?.generation ?? null,
        classKind: finding.classKind,
        field: finding.field && truncateText(finding.field),
        requested: finding.requested && truncateText(finding.requested),
        applied: finding.applied,
        ...toEventFinding(finding),
        also: others.length > 0 ? others.slice(0, MAX_FINDINGS_PER_EVENT - 1).map(toEventFinding) : undefined,
        grant: grant && {
          name: grant.name,
          expires: grant.expires ? new Date(grant.expires).toISOString() : undefined,
        },
        quota: [finding, ...others].find(({ quota }) => quota)?.quota,
        caller: { address: remoteAddress ?? null, verified },
      };
      // Another replica may get a call for the same request. The audit stream stores an ID once.
      const id = requestKey && `${requestKey}-${index}`;
      sink.publish({ id, holder: { tenant, namespace: namespace?.name }, type: eventTypes.decision, data });
    }
  };
}

/** Returns `findings` grouped by class reference. In each group, the finding of the strictest block comes first. */
function groupByClass(findings: readonly ClassFinding[]): Iterable<[ClassFinding, ...ClassFinding[]]> {
  const groups = Map.groupBy(
    findings,
    ({ classKind, field, requested, applied }) => `${classKind} ${field} ${requested} ${applied}`,
  );
  const getEnforcementOrder = ({ enforcement }: ClassFinding): number =>
    enforcement === "audit" ? 2 : Number(enforcement === "warn");
  for (const group of groups.values()) group.sort((a, b) => getEnforcementOrder(a) - getEnforcementOrder(b));
  return groups.values() as Iterable<[ClassFinding, ...ClassFinding[]]>;
}

function toEventFinding({
  outcome,
  enforced,
  origin,
  rule,
  message,
}: ClassFinding): NonNullable<DecisionData["also"]>[number] {
  const policy = origin?.kind === "ClassPolicy" ? origin.name : undefined;
  return {
    outcome,
    enforced,
    policy,
    rule,
    message: message === undefined ? null : truncateText(message, MAX_MESSAGE_LENGTH),
  };
}

function getObjectReference({ kind, resource, namespace, name, object }: WriteRequest): DecisionData["object"] {
  const metadata = asObject(object.metadata);
  const found = asList(metadata.ownerReferences).find((owner) => asObject(owner).controller === true);
  const owner = asObject(found);
  return {
    apiVersion: formatApiVersion(resource.group, resource.version),
    kind: kind?.kind ?? resource.resource,
    namespace,
    name: truncateText(name || metadata.name) || null,
    generateName: truncateText(metadata.generateName) || null,
    controller: found
      ? {
          apiVersion: truncateText(owner.apiVersion),
          kind: truncateText(owner.kind),
          name: truncateText(owner.name),
          uid: truncateText(owner.uid),
        }
      : null,
  };
}
