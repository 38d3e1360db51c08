import { buildClassQuota, buildPod, type Manifest } from "../../e2e/harness/mod.ts";
import { readCapturedPodRequest } from "../reviews.ts";

export const GROUP_LABEL = "team";
export const LIMITED_CLASS = "gold";
/** No run reaches these limits. */
const MAX_PODS = "1000000";
const RESOURCE_LIMITS = { "requests.cpu": "1000000", "requests.memory": "1000Ti" };

/** The limits of `classQuota`, as a ResourceQuota's spec. */
export const resourceQuotaSpec = {
  hard: { pods: MAX_PODS, ...RESOURCE_LIMITS },
  scopeSelector: { matchExpressions: [{ scopeName: "PriorityClass", operator: "In", values: [LIMITED_CLASS] }] },
};

export const classQuota = buildClassQuota("per-team", {
  namespaceSelector: { matchExpressions: [{ key: GROUP_LABEL, operator: "Exists" }] },
  groupBy: GROUP_LABEL,
  priorityClasses: [{ names: [LIMITED_CLASS], hard: { count: MAX_PODS, ...RESOURCE_LIMITS } }],
});

const { containers, volumes, securityContext } = readCapturedPodRequest().object.spec;

/** Returns a pod of typical size, each of whose containers requests `millicores`. */
export function buildRequestingPod(namespace: string, priorityClassName = LIMITED_CLASS, millicores = 100): Manifest {
  const resources = { requests: { cpu: `${millicores}m`, memory: "128Mi" } };
  return buildPod(namespace, {
    containers: containers.map((container: object) => ({ ...container, resources })),
    volumes,
    securityContext,
    priorityClassName,
  });
}
