import { setTimeout as sleep } from "node:timers/promises";
import { LEASE_RENEW_MS } from "@classgate/controller";
import type { KubeClient } from "@classgate/kube";
import { getObject } from "../cluster/cluster.ts";

const LEASE_TIMEOUT_MS = LEASE_RENEW_MS + 2000;
/** A standby acquires a released Lease within this timeout. */
const TAKEOVER_TIMEOUT_MS = 1500;
const POLL_INTERVAL_MS = 250;

/** True if the Lease `name` was renewed within the last interval, or is renewed during the next. Clocks may differ. */
export async function isLeaseRenewed(client: KubeClient, namespace: string, name: string): Promise<boolean> {
  const leases = { group: "coordination.k8s.io", versions: ["v1"], resource: "leases", namespace };
  const readRenewTime = async (): Promise<number | undefined> => {
    const lease = await getObject<{ spec?: { holderIdentity?: string; renewTime?: string } }>(client, leases, name);
    return lease && (lease.spec?.holderIdentity ? Date.parse(lease.spec.renewTime ?? "") : 0);
  };
  const renewTime = await readRenewTime();
  if (renewTime === undefined) return false;
  if (Math.abs(Date.now() - renewTime) <= LEASE_RENEW_MS) return true;
  for (
    const deadline = performance.now() + (renewTime === 0 ? TAKEOVER_TIMEOUT_MS : LEASE_TIMEOUT_MS);
    performance.now() < deadline;
    await sleep(POLL_INTERVAL_MS)
  )
    if (((await readRenewTime()) ?? 0) > renewTime) return true;
  return false;
}
