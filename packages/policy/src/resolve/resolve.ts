// Determines which rules apply. Results depend only on the arguments, and are cached until the policy changes or a
// grant expires, so that the cost of an evaluation does not depend on the number of policies and grants.
import type { ClassKind } from "../kinds/kind.ts";
import { classKinds } from "../kinds/table.ts";
import type { PolicyStore } from "../policy-store.ts";
import type { NamespaceEntry } from "../resources/namespace.ts";
import type { TenantEntry } from "../resources/tenant.ts";
import { getApplicableBlocks, replaceMisappliedBlocks, selectDefaults } from "./blocks.ts";
import { createResolution, type NamespaceStatus, type Resolution } from "./resolution.ts";
import { type RuleScope, ScopeIndex } from "./scope.ts";

/** Returns the resolution of `kind` in `namespace` at the time `now`, in milliseconds. */
export function resolveNamespace(
  policy: PolicyStore,
  namespace: NamespaceEntry,
  kind: ClassKind,
  now: number,
): Resolution {
  const cache = getResolutionCache(policy, now);
  const { byNamespace, distinct } = cache.byKind.getOrInsertComputed(kind, createKindCache);
  return byNamespace.getOrInsertComputed(namespace, () =>
    internResolution(distinct, resolveScope(policy, cache.index.getNamespaceScope(namespace), kind, now, namespace)),
  );
}

/** Returns the resolution of `kind` in a namespace that has only the label of `tenant`, and matches no `defaults`. */
export function resolveTenant(policy: PolicyStore, tenant: TenantEntry, kind: ClassKind, now: number): Resolution {
  return resolveScope(policy, getResolutionCache(policy, now).index.getTenantScope(tenant), kind, now);
}

/** Returns whether any rule can apply in `namespace`. The status is the same for every class kind and every `now`. */
export function getNamespaceStatus(policy: PolicyStore, namespace: NamespaceEntry, now: number): NamespaceStatus {
  return resolveNamespace(policy, namespace, classKinds[0] as ClassKind, now).status;
}

/** Returns the Tenant, policies and grants that apply to `namespace`. */
export function getNamespaceScope(policy: PolicyStore, namespace: NamespaceEntry, now: number): RuleScope {
  return getResolutionCache(policy, now).index.getNamespaceScope(namespace);
}

/** Returns the first time after `now` at which a grant expires, and so at which resolutions change without an event. */
export function getNextGrantExpiry(policy: PolicyStore, now: number): number {
  return getResolutionCache(policy, now).until;
}

function resolveScope(
  policy: PolicyStore,
  scope: RuleScope,
  kind: ClassKind,
  now: number,
  namespace?: NamespaceEntry,
): Resolution {
  const blocks = replaceMisappliedBlocks(
    policy,
    scope,
    getApplicableBlocks(policy, scope, kind, namespace?.closed),
    namespace?.labels,
  );
  const { grants = [], expiredGrants = [] } = Object.groupBy(
    scope.grants.filter(({ classes }) => blocks.length > 0 && kind.resource in classes),
    ({ expires = Number.POSITIVE_INFINITY }) => (now < expires ? "grants" : "expiredGrants"),
  );
  const classes = policy.getClassList(kind.resource);
  return createResolution({
    kind,
    classes,
    status: scope.status,
    blocks,
    grants,
    expiredGrants,
    ...selectDefaults(blocks, namespace?.labels),
  });
}

interface ResolutionCache {
  readonly revision: number;
  /** No grant expires between `from` and `until`. */
  readonly from: number;
  readonly until: number;
  readonly index: ScopeIndex;
  readonly byKind: WeakMap<ClassKind, KindCache>;
}

interface KindCache {
  readonly byNamespace: WeakMap<NamespaceEntry, Resolution>;
  readonly distinct: Map<string, Resolution>;
}

const createKindCache = (): KindCache => ({ byNamespace: new WeakMap(), distinct: new Map() });

const resolutionCaches = new WeakMap<PolicyStore, ResolutionCache>();

function getResolutionCache(policy: PolicyStore, now: number): ResolutionCache {
  const cached = resolutionCaches.get(policy);
  if (cached?.revision === policy.revision && cached.from <= now && now < cached.until) return cached;
  let from = Number.NEGATIVE_INFINITY;
  let until = Number.POSITIVE_INFINITY;
  for (const { expires = until } of policy.list("classgrants")) {
    if (expires <= now) from = Math.max(from, expires);
    else until = Math.min(until, expires);
  }
  const index = new ScopeIndex(policy);
  const cache: ResolutionCache = {
    revision: policy.revision,
    from,
    until,
    index,
    byKind: new WeakMap(),
  };
  resolutionCaches.set(policy, cache);
  return cache;
}

/** Returns one shared resolution for namespaces under the same rules. Within one cache, a name identifies its entry. */
function internResolution(distinct: KindCache["distinct"], resolution: Resolution): Resolution {
  const { status, blocks, grants, expiredGrants } = resolution;
  if (blocks[0]?.denyAllReason) return resolution;
  const chosen = resolution.default ?? resolution.auditDefault;
  const key = [
    status,
    blocks.map(({ origin, rule }) => `${origin.kind}/${origin.name}/${rule.source.invalid?.reason ?? ""}`),
    chosen && `${blocks.indexOf(chosen.block)}/${chosen.rule}`,
    resolution.skippedUnknownDefault,
    [...grants, ...expiredGrants].map(({ name }) => name),
  ].join(" ");
  return distinct.getOrInsert(key, resolution);
}
