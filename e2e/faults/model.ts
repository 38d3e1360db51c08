/** What the API server held over time, and which responses that permits. It shares no code with the product. */

export type Resource = "tenants" | "namespaces" | "priorityclasses" | "classpolicies" | "classgrants";
export type Key = `${Resource}/${string}`;

/** One state of one object. The stamp is written into the object, so that a cache entry identifies its version. */
export interface ObjectState {
  stamp: number;
  /** A namespace's Tenant, if it has one. */
  tenant?: string | undefined;
  /** A namespace's label, or the label that a policy selects. */
  zone?: string;
  /** A class's label, or the label that a Tenant selects. */
  tier?: string | undefined;
  /** By a Tenant, or by a grant in its namespace. */
  allowed?: readonly string[];
  /** By a policy. Never a default. */
  denied?: readonly string[];
  default?: string | undefined;
  namespace?: string;
  /** When a grant expires, by the wall clock. */
  expires?: number | undefined;
}

interface Version {
  /** Undefined while the object does not exist. */
  state: ObjectState | undefined;
  /** When the API server was known to have stored it. It may have done so at any time since it was appended. */
  storedAt: number;
}

export class History {
  readonly #versions = new Map<Key, Version[]>();

  /** Call it before the write, and call what it returns once the write has succeeded. */
  append(key: Key, state: ObjectState | undefined): (now: number) => void {
    const version = { state, storedAt: Number.POSITIVE_INFINITY };
    this.#getVersions(key).push(version);
    return (now) => {
      version.storedAt = now;
    };
  }

  /** Returns the sorted keys of every object of `resource` that was ever written. */
  listKeys(resource: Resource): Key[] {
    return [...this.#versions.keys()].filter((key) => key.startsWith(`${resource}/`)).sort();
  }

  getLatestState(key: Key): ObjectState | undefined {
    return this.#getVersions(key).at(-1)?.state;
  }

  /** Returns the index of the newest version that was certainly stored by `time`. */
  storedBy(key: Key, time: number): number {
    return this.#getVersions(key).findLastIndex(({ storedAt }) => storedAt <= time);
  }

  listStatesFrom(key: Key, index: number): (ObjectState | undefined)[] {
    return this.#getVersions(key)
      .slice(index)
      .map(({ state }) => state);
  }

  /** Returns the first version from `index` on that has `stamp`, or -1. An absent object has no stamp. */
  find(key: Key, stamp: number | undefined, index: number): number {
    return this.#getVersions(key).findIndex(
      ({ state }, versionIndex) => versionIndex >= index && state?.stamp === stamp,
    );
  }

  #getVersions(key: Key): Version[] {
    const versions = this.#versions.get(key) ?? [{ state: undefined, storedAt: Number.NEGATIVE_INFINITY }];
    this.#versions.set(key, versions);
    return versions;
  }
}

/** Whether a pod may use a class or, with no class, which default it gets. */
export interface PodQuery {
  namespace: string;
  className?: string | undefined;
}

/**
 * `unknown` means that the namespace or its Tenant does not exist, and `allowed` with no class that there is no default.
 * `ungoverned` comes with `allowed`: the API server would not call the webhook, so admission treats its cache as stale.
 */
export type ModelOutcome = "allowed" | "denied" | "unknown" | "ungoverned" | `default ${string}`;

/** The versions that the responder may have had. */
export interface VersionWindow {
  /** Each object may be in any state from this version on. */
  oldest(key: Key): number;
  /** The wall clock, at the request and at the response. */
  readonly from: number;
  readonly until: number;
}

type GetStates = (key: Key) => (ObjectState | undefined)[];

/**
 * Returns every outcome that `view` permits. Objects vary independently, because Kubernetes orders the events of one
 * watch but not those of different watches.
 */
export function listPossibleOutcomes(
  history: History,
  { namespace, className }: PodQuery,
  view: VersionWindow,
): Set<ModelOutcome> {
  const getStates: GetStates = (key) => history.listStatesFrom(key, view.oldest(key));
  const policies = history.listKeys("classpolicies").map(getStates);
  const grants = history.listKeys("classgrants").map(getStates);
  const grantsUntil = (time: number) => (grant: ObjectState | undefined) =>
    grant?.namespace === namespace && grant.allowed?.includes(className ?? "") && (grant.expires ?? time + 1) > time;
  const mayBeGranted = grants.some((grant) => grant.some(grantsUntil(view.from)));
  const isGranted = grants.some((grant) => grant.every(grantsUntil(view.until)));

  const listNamespaceOutcomes = ({ zone, tenant: name }: ObjectState): ModelOutcome[] => {
    const applying = policies.map((versions) => versions.map((policy) => (policy?.zone === zone ? policy : undefined)));
    const tenants = name === undefined ? undefined : getStates(`tenants/${name}`);
    const tenantResults = tenants?.flatMap((tenant) => listTenantOutcomes(tenant, className, getStates));
    if (className === undefined) return tenantResults ?? listPolicyDefaults(applying);

    const denies = (policy: ObjectState | undefined) => policy?.denied?.includes(className);
    const mayBeDenied = applying.some((policy) => policy.some(denies));
    const isDenied = applying.some((policy) => policy.every(denies));
    return [...new Set<ModelOutcome>(tenantResults ?? ["allowed"])].flatMap((outcome): ModelOutcome[] => {
      if (outcome === "unknown") return [outcome];
      const mayPass = mayBeGranted || (outcome === "allowed" && !isDenied);
      const mayFail = !isGranted && (outcome === "denied" || mayBeDenied);
      return [...(mayPass ? ["allowed" as const] : []), ...(mayFail ? ["denied" as const] : [])];
    });
  };
  const namespaceStates = new Map(
    getStates(`namespaces/${namespace}`).map((it) => [it && `${it.zone}/${it.tenant}`, it]),
  );
  const mayBeUngoverned = ({ zone, tenant }: ObjectState) =>
    tenant === undefined && policies.every((versions) => versions.some((policy) => policy?.zone !== zone));
  return new Set(
    [...namespaceStates.values()].flatMap((namespaceState): ModelOutcome[] => {
      if (!namespaceState) return ["unknown"];
      return mayBeUngoverned(namespaceState)
        ? [...listNamespaceOutcomes(namespaceState), "ungoverned"]
        : listNamespaceOutcomes(namespaceState);
    }),
  );
}

function listTenantOutcomes(
  tenant: ObjectState | undefined,
  className: string | undefined,
  getStates: GetStates,
): ModelOutcome[] {
  if (!tenant) return ["unknown"];
  if (className === undefined) return [`default ${tenant.default}`];
  if (className === tenant.default || tenant.allowed?.includes(className)) return ["allowed"];
  return getStates(`priorityclasses/${className}`).map((it) => (it && it.tier === tenant.tier ? "allowed" : "denied"));
}

/** The first policy that has a default determines it. */
function listPolicyDefaults([first, ...rest]: (ObjectState | undefined)[][]): ModelOutcome[] {
  if (!first) return ["allowed"];
  const later = listPolicyDefaults(rest);
  return [
    ...new Set(first.flatMap((policy): ModelOutcome[] => (policy?.default ? [`default ${policy.default}`] : later))),
  ];
}
