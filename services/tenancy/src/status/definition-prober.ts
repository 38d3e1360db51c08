import { getErrorMessage, Latch } from "@classgate/async";
import { discoverResource, type KubeClient } from "@classgate/kube";
import {
  type ClassDefinitionEntry,
  describeFieldError,
  formatGroupResource,
  type GroupResource,
  getScopeErrors,
  governedResources,
  includesResource,
  listDefinitionResources,
  type PolicyStore,
} from "@classgate/policy";

/** What the API server reports about the resources of one definition. */
export interface ProbeResult {
  /** Such as `list clusterissuers.cert-manager.io`. */
  readonly missingClassPermissions: readonly string[];
  readonly missingReferrerPermissions: readonly string[];
  readonly scopeErrors: readonly string[];
  readonly unservedResources: readonly string[];
  /** Why the probe failed. The lists are then empty. */
  readonly failure?: string;
}

interface Probe {
  result?: ProbeResult;
  /** By `performance.now()`. Infinite while the probe runs. */
  nextAt: number;
  attemptCount: number;
}

const EMPTY_RESULT = {
  missingClassPermissions: [],
  missingReferrerPermissions: [],
  scopeErrors: [],
  unservedResources: [],
};
const PROBE_TIMEOUT_MS = 5000;
/** A role or a CRD usually arrives with its definition, so the delay after a finding starts short and doubles. */
const MIN_RETRY_DELAY_MS = 500;
const MAX_RETRY_DELAY_MS = 10_000;
const HEALTHY_DELAY_MS = 60_000;

/** Polls discovery and authorization for each ClassDefinition, since neither can be watched. */
export class DefinitionProber {
  readonly #client: KubeClient;
  readonly #policy: PolicyStore;
  readonly #probes = new WeakMap<ClassDefinitionEntry, Probe>();
  readonly #latch = new Latch();

  constructor(client: KubeClient, policy: PolicyStore) {
    this.#client = client;
    this.#policy = policy;
  }

  /** Returns undefined until the first probe of `entry` has finished. */
  getResult(entry: ClassDefinitionEntry): ProbeResult | undefined {
    if (!this.#probes.has(entry)) this.#latch.open();
    return this.#probes.get(entry)?.result;
  }

  /** Calls `onResult` after each probe, until `signal` is aborted. A probe that hangs delays no other. */
  async run(onResult: (name: string) => void, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      let nextAt = performance.now() + HEALTHY_DELAY_MS;
      for (const entry of this.#policy.list("classdefinitions")) {
        const probe = this.#probes.getOrInsert(entry, { nextAt: 0, attemptCount: 0 });
        if (performance.now() >= probe.nextAt)
          void this.#runProbe(entry, probe, signal).then(() => onResult(entry.name));
        nextAt = Math.min(nextAt, probe.nextAt);
      }
      await this.#latch.wait(signal, Math.max(1, nextAt - performance.now()));
    }
  }

  async #runProbe(entry: ClassDefinitionEntry, probe: Probe, signal: AbortSignal): Promise<void> {
    probe.nextAt = Number.POSITIVE_INFINITY;
    const timeout = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    probe.result = await probeDefinition(this.#client, entry, AbortSignal.any([signal, timeout])).catch((err) => ({
      ...EMPTY_RESULT,
      failure: timeout.aborted ? `no response within ${PROBE_TIMEOUT_MS} ms` : getErrorMessage(err),
    }));
    const isHealthy = Object.values(probe.result).every(({ length }) => length === 0);
    const retryDelayMs = Math.min(MAX_RETRY_DELAY_MS, MIN_RETRY_DELAY_MS * 2 ** probe.attemptCount++);
    probe.nextAt = performance.now() + (isHealthy ? HEALTHY_DELAY_MS : retryDelayMs);
    this.#latch.open();
  }
}

async function probeDefinition(
  client: KubeClient,
  entry: ClassDefinitionEntry,
  signal: AbortSignal,
): Promise<ProbeResult> {
  const { classResource, references } = entry;
  const resources = new Map(listDefinitionResources(entry).map((api) => [formatGroupResource(api), api]));
  const referrers = [...resources.values()].filter(
    // The chart itself lets the scanner list these.
    (api) =>
      references.some(({ resource }) => includesResource([resource], api)) && !includesResource(governedResources, api),
  );
  const findMissingPermissions = async (
    apis: readonly GroupResource[],
    verbs: readonly string[],
  ): Promise<string[]> => {
    const checks = apis.flatMap((api) =>
      verbs.map(async (verb) =>
        (await isAllowed(client, api, verb, signal)) ? [] : [`${verb} ${formatGroupResource(api)}`],
      ),
    );
    return (await Promise.all(checks)).flat();
  };
  const [missingClassPermissions, missingReferrerPermissions, discovered] = await Promise.all([
    findMissingPermissions(classResource ? [classResource] : [], ["list", "watch"]),
    findMissingPermissions(referrers, ["list"]),
    Promise.all(
      Array.from(resources, async ([name, api]) => [name, await discoverResource(client, api, signal)] as const),
    ),
  ]);
  const byName = new Map(discovered);
  return {
    missingClassPermissions,
    missingReferrerPermissions,
    scopeErrors: getScopeErrors(entry, (api) => byName.get(formatGroupResource(api))?.namespaced).map(
      describeFieldError,
    ),
    unservedResources: discovered.flatMap(([name, found]) => (found ? [] : name)),
  };
}

/** Every service has the same aggregated role, so this service's own permissions stand for all. */
async function isAllowed(client: KubeClient, api: GroupResource, verb: string, signal: AbortSignal): Promise<boolean> {
  const body = { spec: { resourceAttributes: { ...api, verb } } };
  const path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
  return (await client.call<{ status: { allowed: boolean } }>("POST", path, { body, signal })).status.allowed;
}
