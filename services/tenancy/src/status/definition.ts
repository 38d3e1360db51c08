// The status of a ClassDefinition, and the part of other statuses that depends on definitions.
import {
  type ClassDefinitionEntry,
  describeFieldError,
  listMissingDefinitions,
  OUTAGES,
  type PolicyStore,
  quote,
  READER_LABEL,
  type TenantEntry,
  toCustomResource,
} from "@classgate/policy";
import {
  buildCondition,
  buildReadyCondition,
  type Condition,
  formatList,
  type StatusInput,
} from "@classgate/rule-status";
import type { ProbeResult } from "./definition-prober.ts";

export interface DefinitionStatus {
  observedGeneration: number;
  size?: number;
  conditions: Condition[];
}

export function buildDefinitionStatus(
  input: StatusInput,
  policy: PolicyStore,
  entry: ClassDefinitionEntry,
  { missingClassPermissions, missingReferrerPermissions, scopeErrors, unservedResources, failure }: ProbeResult,
): DefinitionStatus {
  const resource = toCustomResource(entry.name);
  const outage = policy.get(OUTAGES, resource);
  const problems = {
    InvalidSpec: [...entry.problems.map(describeFieldError), ...scopeErrors],
    Closed: outage ? [`its classes cannot be listed, so its blocks allow nothing: ${outage.reason}`] : [],
    RightMissing:
      missingClassPermissions.length > 0
        ? [`a selector matches nothing: ${formatPermissions(missingClassPermissions)}`]
        : [],
  };
  const unserved = unservedResources.length > 0 ? `; the cluster does not serve ${formatList(unservedResources)}` : "";
  const permissions = [...missingClassPermissions, ...missingReferrerPermissions];
  const [reason, message] =
    failure === undefined
      ? permissions.length > 0
        ? ["RightMissing", formatPermissions(permissions)]
        : ["Allowed", ""]
      : ["CheckFailed", `its resources cannot be checked: ${failure}`];
  return {
    observedGeneration: entry.generation,
    ...(entry.classResource && { size: policy.count(resource) }),
    conditions: [
      buildReadyCondition(input, problems, `applied${unserved}`),
      buildCondition(input, { type: "Readable", status: reason === "Allowed" ? "True" : "False", reason, message }),
    ],
  };
}

function formatPermissions(permissions: readonly string[]): string {
  return `Classgate may not ${formatList(permissions)}. Allow that in a ClusterRole with the label ${READER_LABEL}: "true"`;
}

/** Returns a message for each block in `rules` whose ClassDefinition does not exist. */
export function describeMissingDefinitions(policy: PolicyStore, rules: TenantEntry["rules"]): string[] {
  return listMissingDefinitions(policy, { rules }).map(
    (name) => `ClassDefinition ${quote(name)} does not exist, so its block restricts nothing`,
  );
}
