// The output of `scan -o json`, and the input of the text and HTML formats.
import type { Enforcement } from "@classgate/policy";
import type { GroupPairTotal } from "../preemptions/totals.ts";
import type { GroupName } from "./context.ts";
import type { ResourceRequests } from "./requests.ts";

export interface UsageAmounts extends ResourceRequests {
  pods: number;
  /** Pods, claims, Ingresses and other objects that reference the class in their own spec, and not in a template. */
  objects: number;
  workloads: number;
  /** The number of workloads that violate a rule with this class. */
  violations: number;
}

export interface ClassId {
  classKind: string;
  /** Null for objects that have no class. */
  className: string | null;
}

/** One group's use of one class. */
export interface ClassUsage extends ClassId, UsageAmounts {
  group: GroupName;
}

/** All groups' use of one class. */
export interface ClassTotal extends ClassId, UsageAmounts {
  /** The priority value. For a class that was deleted, the highest that its pods still have. */
  value?: number | undefined;
  /** The number of groups that use the class. */
  groups: number;
}

/** The top-level owner, such as a Deployment for its pods. */
export interface WorkloadName {
  namespace: string;
  kind: string;
  name: string;
}

export interface ClassConsumer extends WorkloadName {
  group: GroupName;
  /** Null if the workload is a violation because its Tenant is missing. */
  classKind: string | null;
  className: string | null;
}

export interface ScanViolation extends ClassConsumer {
  rule: string;
  enforcement: Enforcement;
  message: string;
}

/** One limit of a ClassQuota, for one of its groups. */
export interface QuotaUsage {
  quota: string;
  /** The quota's own `groupBy`, which can differ from the scan's. */
  groupBy: string | null;
  /** The value of that label. Empty for namespaces without it, and for a shared total. */
  quotaGroup: string;
  /** The scanned groups that share the limit. */
  groups: readonly GroupName[];
  classKind: string;
  classNames: readonly string[];
  /** The item's `names` or `minValue`, as text. */
  description: string;
  resource: string;
  /** Kubernetes quantities. */
  used: string;
  hard: string;
  /** Rounded down. Null if `hard` is zero. */
  percentUsed: number | null;
}

export interface PreemptionSummary {
  source: "stream" | "events";
  since: string;
  /** The highest count first. */
  pairs: GroupPairTotal[];
}

/** What the scanned objects show. */
export interface UsageReport {
  groupBy: string;
  namespaces: number;
  examined: number;
  totals: ClassTotal[];
  usage: ClassUsage[];
  /** Only with `--class`. */
  users?: ClassConsumer[];
  violations: ScanViolation[];
}

export interface ScanReport extends UsageReport {
  quotas: QuotaUsage[];
  /** Absent if they cannot be read, and in text output. */
  preemptions?: PreemptionSummary | undefined;
}
