import { hasStatus } from "@classgate/kube";
import type { PolicyStore } from "@classgate/policy";
import type { Installation } from "../installation.ts";

/** The cluster state that the checks share. */
export interface ClusterState {
  policy: PolicyStore;
  installation: Installation;
  now: number;
}

export interface Diagnosis {
  check:
    | "webhooks"
    | "selectors"
    | "label-guard"
    | "connection"
    | "probe"
    | "tenants"
    | "policies"
    | "grants"
    | "definitions"
    | "quotas"
    | "capsule"
    | "routes"
    | "defaults"
    | "successors"
    | "namespaces"
    | "job-kinds";
  /** `unknown`: the check could not run. */
  status: "ok" | "warning" | "error" | "unknown";
  message: string;
  /** The remediation. Absent only for `ok`. */
  advice?: string;
  /** All affected objects. The message may truncate the list. */
  names?: readonly string[];
}

export function defaultToOk(diagnoses: Diagnosis[], check: Diagnosis["check"], message: string): Diagnosis[] {
  return diagnoses.length > 0 ? diagnoses : [{ check, status: "ok", message }];
}

/** Returns the diagnosis that `check` needs the RBAC permission to `action`. Rethrows `error` unless it is a 403. */
export function diagnoseForbidden(check: Diagnosis["check"], error: unknown, action: string): Diagnosis {
  if (!hasStatus(error, 403)) throw error;
  const advice = `Run doctor as a user with RBAC permission to ${action}.`;
  return { check, status: "unknown", message: (error as Error).message, advice };
}
