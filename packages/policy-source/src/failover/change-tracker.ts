import type { Lookup } from "@classgate/bus";
import { namespaces, OUTAGES, policyResources, type Resource, tenants } from "@classgate/policy";

/** Above this count, one list is faster. */
const MAX_READS_BY_NAME = 50;

export const ALL_RESOURCES: readonly string[] = policyResources.map(({ resource }) => resource);

/** Records the changes in one source as the lookups that would apply them to another source. */
export class ChangeTracker {
  readonly #lists = new Set<string>();
  readonly #names = new Map<string, Set<string>>([namespaces, tenants].map(({ resource }) => [resource, new Set()]));

  /** With no arguments, anything may have changed. */
  add(resource?: Resource, name = ""): void {
    const names = this.#names.get(resource ?? "");
    if (resource === undefined) for (const each of ALL_RESOURCES) this.#lists.add(each);
    else if (names && names.size < MAX_READS_BY_NAME) names.add(name);
    else this.#lists.add(resource === OUTAGES ? name : resource);
  }

  getLookups(): Lookup[] {
    const getChangedNames = (resource: string): string[] =>
      this.#lists.has(resource) ? [] : [...(this.#names.get(resource) ?? [])];
    return [
      ...(this.#lists.size > 0 ? [{ lists: [...this.#lists] }] : []),
      ...getChangedNames(namespaces.resource).map((namespace) => ({ namespace })),
      ...getChangedNames(tenants.resource).map((tenant) => ({ tenant })),
    ];
  }
}
