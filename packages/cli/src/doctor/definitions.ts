import { classDefinitions, quote, READER_LABEL } from "@classgate/policy";
import type { ClusterState, Diagnosis } from "./diagnosis.ts";
import { checkRuleObjects, type StoredRuleObject } from "./rule-objects.ts";

/** Checks the status of each ClassDefinition. A cluster that has none gets no diagnosis. */
export function checkDefinitions(state: ClusterState, objects: readonly StoredRuleObject[]): Diagnosis[] {
  if (objects.length === 0) return [];
  return [...checkRuleObjects(state, classDefinitions, objects), ...objects.flatMap(checkReadable)];
}

/** A definition whose referrers Classgate may not list is still Ready, since admission does not list them. */
function checkReadable({ metadata: { name }, status }: StoredRuleObject): Diagnosis[] {
  const conditions = new Map(status?.conditions?.map((condition) => [condition.type, condition]));
  const readable = conditions.get("Readable");
  if (readable?.status !== "False" || conditions.get("Ready")?.status !== "True") return [];
  return [
    {
      check: "definitions",
      status: "warning",
      message: `Reports may omit the objects of ClassDefinition ${quote(name)}: ${readable.message}`,
      advice: `Compare its resources with the ClusterRoles: kubectl describe clusterroles -l ${READER_LABEL}=true`,
      names: [name],
    },
  ];
}
