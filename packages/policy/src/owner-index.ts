import type { TenantEntry } from "./resources/tenant.ts";
import type { Owner } from "./tenant/owners.ts";

export interface UserInfo {
  username: string;
  groups?: readonly string[] | undefined;
}

/** Tenants by their owners. */
export class OwnerIndex {
  readonly #tenants = new Map<string, Set<TenantEntry>>();
  readonly #getOwners: (tenant: TenantEntry) => readonly Owner[];

  constructor(getOwners: (tenant: TenantEntry) => readonly Owner[]) {
    this.#getOwners = getOwners;
  }

  replace(previous: TenantEntry | undefined, tenant: TenantEntry | undefined): void {
    for (const key of this.#getKeys(previous)) {
      const owned = this.#tenants.get(key);
      if (previous && owned?.delete(previous) && owned.size === 0) this.#tenants.delete(key);
    }
    if (tenant === undefined) return;
    for (const key of this.#getKeys(tenant)) this.#tenants.getOrInsertComputed(key, () => new Set()).add(tenant);
  }

  /** Returns the Tenants that name `username` or one of `groups` as an owner. */
  find({ username, groups }: UserInfo): TenantEntry[] {
    const keys = [`User:${username}`, ...(groups ?? []).map((group) => `Group:${group}`)];
    return keys.flatMap((key) => [...(this.#tenants.get(key) ?? [])]);
  }

  /** A ServiceAccount authenticates as a user of the same name. */
  #getKeys(tenant: TenantEntry | undefined): string[] {
    return (tenant ? this.#getOwners(tenant) : []).map(
      ({ kind, name }) => `${kind === "Group" ? "Group" : "User"}:${name}`,
    );
  }
}
