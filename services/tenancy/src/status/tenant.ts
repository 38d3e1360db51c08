import {
  type ClassKind,
  CUSTOM_CLASSES,
  describeFieldError,
  findStoredRule,
  getAdmittedNames,
  getDefinitionName,
  getTenantDefault,
  type PolicyStore,
  quote,
  resolveTenantNamespaces,
  type TenantEntry,
  type TenantResolution,
} from "@classgate/policy";
import {
  buildCondition,
  buildReadyCondition,
  type Condition,
  formatList,
  type StatusInput,
} from "@classgate/rule-status";
import type { ObjectDetails } from "../details.ts";
import { describeMissingDefinitions } from "./definition.ts";
import { listMissingDefaults } from "./missing-defaults.ts";

interface KindStatus {
  allowed: string[];
  truncated?: true;
  default?: string;
}

export interface TenantStatus {
  state: "Active" | "Terminating";
  observedGeneration: number;
  size: number;
  namespaces: string[];
  classes: Record<string, KindStatus | string[] | Record<string, KindStatus>>;
  policies?: string[];
  grants?: string[];
  conditions: Condition[];
}

export interface TenantStatusInput extends StatusInput, Pick<ObjectDetails, "terminating" | "unenforced"> {
  readonly policy: PolicyStore;
  readonly tenant: TenantEntry;
  readonly withheldRoles: readonly string[];
  /** The namespaces whose ownerReferences name it. */
  readonly owned: ReadonlySet<string>;
}

/** Names of 63 characters then fill less than half of etcd's 1.5 MiB. `size` counts them all. */
const MAX_NAMESPACES = 10_000;
/** The limit for each class kind, for policies and for grants. With the longest names, all fit in the other half. */
const MAX_NAMES = 150;
/** The custom kinds share this many. */
const MAX_CUSTOM_NAMES = 600;

/** The status key under which Capsule lists each kind's classes. */
const CAPSULE_KEYS: Readonly<Record<string, string>> = {
  priorityClasses: "priority",
  storageClasses: "storage",
  runtimeClasses: "runtime",
  gatewayClasses: "gateway",
  deviceClasses: "device",
};

/** Returns a Tenant's status. It equals the stored one unless something that it reports has changed. */
export function buildTenantStatus(input: TenantStatusInput): TenantStatus {
  const { policy, tenant, terminating, withheldRoles, now } = input;
  const namespaces = [...policy.getTenantNamespaces(tenant.name)].sort();
  const governedKinds = resolveGovernedKinds(policy, tenant, now);
  const resolutions = governedKinds.flatMap(([, { namespacesByResolution }]) => [...namespacesByResolution.keys()]);
  const blocks = resolutions.flatMap((resolution) => resolution.blocks);
  const policies = sortAndTruncate(blocks.flatMap(({ origin }) => (origin.kind === "Tenant" ? [] : [origin.name])));
  const grants = sortAndTruncate(resolutions.flatMap((resolution) => resolution.grants.map(({ name }) => name)));
  const denyAllReasons = [
    ...namespaces.flatMap((name) => policy.getNamespace(name)?.closed ?? []),
    ...blocks.flatMap(({ denyAllReason }) => denyAllReason ?? []),
  ];
  return {
    state: terminating ? "Terminating" : "Active",
    observedGeneration: tenant.generation,
    size: namespaces.length,
    namespaces: namespaces.slice(0, MAX_NAMESPACES),
    classes: buildClassesStatus(governedKinds),
    ...(policies.length > 0 && { policies }),
    ...(grants.length > 0 && { grants }),
    conditions: [
      buildReadyCondition(input, {
        InvalidSpec: tenant.problems.map(describeFieldError),
        Closed: [...new Set(denyAllReasons)],
        DefinitionMissing: describeMissingDefinitions(policy, tenant.rules),
        DefaultMissing: listMissingDefaults(policy, tenant.rules, "Tenant"),
        RoleNotAllowed: withheldRoles.map((role) => `ClusterRole ${quote(role)} is not one that owners may be given`),
      }),
      ...buildCapsuleConditions(input),
    ],
  };
}

/** A kind that no rule covers is left out, or each new class would rewrite every Tenant. */
function resolveGovernedKinds(
  policy: PolicyStore,
  tenant: TenantEntry,
  now: number,
): (readonly [ClassKind, TenantResolution])[] {
  const owners = [tenant, ...policy.list("classpolicies")];
  return policy.classKinds
    .filter(({ resource }) => owners.some(({ rules }) => findStoredRule(rules, resource)))
    .map((kind) => [kind, resolveTenantNamespaces(policy, tenant, kind, now)] as const)
    .filter(([, { namespacesByResolution }]) => [...namespacesByResolution.keys()].some(({ governed }) => governed));
}

function buildClassesStatus(kinds: readonly (readonly [ClassKind, TenantResolution])[]): TenantStatus["classes"] {
  const { custom = [], builtIn = [] } = Object.groupBy(kinds, ([{ resource }]) =>
    getDefinitionName(resource) ? "custom" : "builtIn",
  );
  const maxCount = Math.min(MAX_NAMES, Math.floor(MAX_CUSTOM_NAMES / custom.length));
  const customFields = custom.map(([kind, tenantResolution]) => [
    getDefinitionName(kind.resource),
    buildKindStatus(tenantResolution, maxCount),
  ]);
  return {
    ...Object.fromEntries(
      builtIn.flatMap(([kind, tenantResolution]) =>
        buildKindFields(kind, buildKindStatus(tenantResolution, MAX_NAMES)),
      ),
    ),
    ...(custom.length > 0 && { [CUSTOM_CLASSES]: Object.fromEntries(customFields) }),
  };
}

function buildKindStatus(tenantResolution: TenantResolution, maxCount: number): KindStatus {
  const admitted = new Set(
    [...tenantResolution.namespacesByResolution.keys()].flatMap((resolution) => [
      ...getAdmittedNames(resolution).keys(),
    ]),
  );
  const allowed = sortAndTruncate(admitted).slice(0, maxCount);
  const name = getTenantDefault(tenantResolution);
  return {
    allowed,
    ...(admitted.size > allowed.length && { truncated: true }),
    ...(name !== undefined && { default: name }),
  };
}

function buildKindFields({ key }: ClassKind, kindStatus: KindStatus): [string, KindStatus | string[]][] {
  const capsuleKey = CAPSULE_KEYS[key];
  // Capsule lists only classes that exist, and leaves an empty list out.
  const existing = kindStatus.allowed.filter(Boolean);
  return capsuleKey && existing.length > 0
    ? [
        [key, kindStatus],
        [capsuleKey, existing],
      ]
    : [[key, kindStatus]];
}

function sortAndTruncate(names: Iterable<string>): string[] {
  return [...new Set(names)].sort().slice(0, MAX_NAMES);
}

/** Returns conditions for Capsule's remaining ownerReferences and fields. They affect no rule, so `Ready` ignores them. */
function buildCapsuleConditions(input: TenantStatusInput): Condition[] {
  const { owned, unenforced = [] } = input;
  const candidates: [type: string, reason: string, items: readonly string[], text: string][] = [
    [
      "OwnsNamespaces",
      "OwnerReferences",
      [...owned].sort().map(quote),
      "remove this Tenant from the ownerReferences of",
    ],
    ["UnenforcedFields", "CapsuleFields", unenforced, "nothing enforces"],
  ];
  return candidates
    .filter(([, , items]) => items.length > 0)
    .map(([type, reason, items, text]) =>
      buildCondition(input, { type, status: "True", reason, message: `${text} ${formatList(items)}` }),
    );
}
