import { type PreemptionParty, truncateText } from "@classgate/audit-events";
import { asList, asObject, asString, type JsonObject } from "@classgate/policy";
import type { ObjectReference } from "./report.ts";

/** Returns one side of a preemption. Without `object`, it has only what `reference` says. */
export function describeParty(
  { kind, namespace, name, uid }: ObjectReference,
  object: JsonObject | undefined,
  group: string | undefined,
): PreemptionParty {
  const { priority, priorityClassName, priorityClassRef } = asObject(object?.spec);
  const isPod = kind === "Pod";
  return {
    namespace,
    group: group ?? null,
    pod: isPod ? name : null,
    uid,
    workload: getWorkload(asObject(object?.metadata)) ?? (isPod ? null : { kind, name }),
    class: asString(priorityClassName ?? asObject(priorityClassRef).name) || null,
    priority: typeof priority === "number" ? priority : null,
  };
}

/** Returns the controller in `metadata`. A Deployment names its ReplicaSets after itself and the template's hash. */
function getWorkload({ ownerReferences, labels }: JsonObject): PreemptionParty["workload"] {
  const owner = asList(ownerReferences)
    .map(asObject)
    .find(({ controller }) => controller === true);
  if (owner === undefined) return null;
  const [kind, name] = [truncateText(owner.kind), truncateText(owner.name)];
  const hashSuffix = `-${asString(asObject(labels)["pod-template-hash"])}`;
  if (kind === "ReplicaSet" && name.endsWith(hashSuffix))
    return { kind: "Deployment", name: name.slice(0, -hashSuffix.length) };
  return { kind, name };
}
