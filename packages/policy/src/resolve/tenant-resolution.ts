// Resolves a class kind for a whole Tenant, whose namespaces may be under different policies and grants.
import { LRUCache } from "lru-cache";
import type { ClassKind } from "../kinds/kind.ts";
import type { PolicyStore } from "../policy-store.ts";
import type { ClassGrantEntry } from "../resources/class-grant.ts";
import type { NamespaceEntry } from "../resources/namespace.ts";
import type { TenantEntry } from "../resources/tenant.ts";
import { getUsableNames } from "./describe.ts";
import { evaluateClassName } from "./evaluate-name.ts";
import type { Resolution } from "./resolution.ts";
import { resolveNamespace, resolveTenant } from "./resolve.ts";

export interface TenantResolution {
  /** Each distinct resolution, with the namespaces that have it. Without any namespace, that of a new one. */
  readonly namespacesByResolution: ReadonlyMap<Resolution, readonly string[]>;
  /** The resolution for a namespace with no label but the tenant label. */
  readonly general: Resolution;
}

export function resolveTenantNamespaces(
  policy: PolicyStore,
  tenant: TenantEntry,
  kind: ClassKind,
  now: number,
): TenantResolution {
  const namespacesByResolution = new Map<Resolution, string[]>();
  for (const name of policy.getTenantNamespaces(tenant.name)) {
    const resolution = resolveNamespace(policy, policy.getNamespace(name) as NamespaceEntry, kind, now);
    if (resolution.status === "governed") namespacesByResolution.getOrInsert(resolution, []).push(name);
  }
  const general = resolveTenant(policy, tenant, kind, now);
  return {
    namespacesByResolution: namespacesByResolution.size > 0 ? namespacesByResolution : new Map([[general, []]]),
    general,
  };
}

/** Returns the default of `general` if any namespace admits it, or else the default that all namespaces share. */
export function getTenantDefault({ namespacesByResolution, general }: TenantResolution): string | undefined {
  const resolutions = [...namespacesByResolution.keys()];
  const name = general.default?.name;
  if (
    name !== undefined &&
    resolutions.some((each) => each.default?.name === name || evaluateClassName(each, name).admitted)
  ) {
    return name;
  }
  const defaults = new Set(resolutions.map((each) => each.default?.name));
  return defaults.size === 1 ? [...defaults][0] : undefined;
}

/** The conditions under which a class name is admitted. */
export interface ClassAdmission {
  readonly warned: boolean;
  /** The grant without which it would not pass. */
  readonly grant: ClassGrantEntry | undefined;
}

const UNCONDITIONAL_ADMISSION: ClassAdmission = { warned: false, grant: undefined };

const admittedNamesCache = new LRUCache<string, ReadonlyMap<string, ClassAdmission>, Resolution>({
  maxSize: 200_000,
  sizeCalculation: ({ size }) => size + 10,
  memoMethod: (_fingerprint, _stale, { context }) => computeAdmittedNames(context),
});

/** Returns the usable names that `resolution` admits for any object, sorted by name. */
export function getAdmittedNames(resolution: Resolution): ReadonlyMap<string, ClassAdmission> {
  return admittedNamesCache.memo(resolution.fingerprint, { context: resolution });
}

function computeAdmittedNames(resolution: Resolution): Map<string, ClassAdmission> {
  const admissions = new Map<string, ClassAdmission>();
  for (const name of getUsableNames(resolution)) {
    const { admitted, grant, violations } = evaluateClassName(resolution, name);
    const warned = violations.some(({ block }) => block.enforcement === "warn");
    if (admitted) admissions.set(name, warned || grant ? { warned, grant } : UNCONDITIONAL_ADMISSION);
  }
  return admissions;
}
