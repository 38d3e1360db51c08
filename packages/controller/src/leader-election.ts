import { randomUUID } from "node:crypto";
import { getErrorMessage, repeatUntilAborted, runWithAbortScope, sleep } from "@classgate/async";
import { hasStatus, type KubeClient, type KubeObject, type k8s } from "@classgate/kube";
import type { Logger } from "@classgate/service-host";

export interface LeaseOptions {
  readonly client: KubeClient;
  readonly namespace: string;
  readonly name: string;
  readonly log: Logger;
  readonly signal: AbortSignal;
}

type Lease = KubeObject<k8s.V1Lease>;

/** The holder stops after one failed renewal, within LEASE_RENEW_MS + REQUEST_TIMEOUT_MS, so before the Lease expires. */
const LEASE_DURATION_SECONDS = 15;
export const LEASE_RENEW_MS = 4000;
const REQUEST_TIMEOUT_MS = 5000;
const POLL_INTERVAL_MS = 1000;

/**
 * Runs `work` whenever this process holds the Lease, until `options.signal` is aborted. The signal passed to `work` is
 * aborted when the Lease is lost. Expiry is measured only by this process's clock.
 */
export async function runWithLeaderElection(
  options: LeaseOptions,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const { client, name, log, signal } = options;
  const identity = randomUUID();
  const leases = `/apis/coordination.k8s.io/v1/namespaces/${options.namespace}/leases`;

  const writeLease = ({ metadata }: Lease, holderIdentity: string): Promise<Lease> => {
    const renewTime = new Date().toISOString().replace("Z", "000Z");
    const body = { metadata, spec: { holderIdentity, leaseDurationSeconds: LEASE_DURATION_SECONDS, renewTime } };
    const [method, path] = metadata.resourceVersion ? ["PUT", `${leases}/${name}`] : ["POST", leases];
    return client.call(method, path, { body, timeoutMs: REQUEST_TIMEOUT_MS });
  };

  const acquireLease = async (): Promise<Lease> => {
    let observed = { version: "", at: 0 };
    for (;;) {
      const lease = await client.call<Lease>("GET", `${leases}/${name}`, { signal }).catch((err): Lease => {
        if (hasStatus(err, 404)) return { metadata: { name } };
        throw err;
      });
      const version = lease.metadata.resourceVersion ?? "";
      if (version !== observed.version) observed = { version, at: performance.now() };
      const holder = lease.spec?.holderIdentity || identity;
      if (holder === identity || performance.now() - observed.at > LEASE_DURATION_SECONDS * 1000)
        return writeLease(lease, identity);
      await sleep(POLL_INTERVAL_MS, signal);
    }
  };

  const runTerm = async (termSignal: AbortSignal, abort: (reason: unknown) => void): Promise<void> => {
    let lease = await acquireLease();
    log.info({ lease: name }, "leading");
    const working = work(termSignal).then(() => abort(new Error("the work ended")), abort);
    try {
      for (await sleep(LEASE_RENEW_MS, termSignal); !termSignal.aborted; await sleep(LEASE_RENEW_MS, termSignal))
        lease = await writeLease(lease, identity);
    } catch (err) {
      abort(err);
    }
    await working;
    if (signal.aborted) await writeLease(lease, "");
    throw termSignal.reason;
  };

  await repeatUntilAborted(() => runWithAbortScope(signal, runTerm), {
    signal,
    maxDelayMs: 5000,
    onError: (err) => log.warn({ lease: name, reason: getErrorMessage(err) }, "not leading"),
  });
}
