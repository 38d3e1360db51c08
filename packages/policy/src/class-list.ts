import { compareByName } from "./compare.ts";
import { type ClassKind, compareNewestFirst } from "./kinds/kind.ts";
import type { ClassEntry } from "./resources/class.ts";

/** The existing classes of one kind. */
export class ClassList {
  readonly #kind: Pick<ClassKind, "injectionOrder">;
  readonly #byName = new Map<string, ClassEntry>();
  #sorted: readonly ClassEntry[] | undefined;
  #providers: ReadonlyMap<string | undefined, ClassEntry> | undefined;
  #injected: readonly ClassEntry[] | undefined;

  constructor(kind: Pick<ClassKind, "injectionOrder">) {
    this.#kind = kind;
  }

  set(name: string, entry: ClassEntry | undefined): void {
    if (entry) this.#byName.set(name, entry);
    else this.#byName.delete(name);
    this.#sorted = this.#providers = this.#injected = undefined;
  }

  get(name: string): ClassEntry | undefined {
    return this.#byName.get(name);
  }

  /** Returns every class, sorted by name. */
  list(): readonly ClassEntry[] {
    this.#sorted ??= [...this.#byName.values()].sort(compareByName);
    return this.#sorted;
  }

  /** Returns the class that Kubernetes selects for the extended `resource`: the newest, then the first by name. */
  findByExtendedResource(resource: string): ClassEntry | undefined {
    this.#providers ??= new Map(
      [...this.list()]
        .sort(compareNewestFirst)
        .reverse()
        .map((entry) => [entry.extendedResource, entry]),
    );
    return this.#providers.get(resource);
  }

  /** Returns the class that Kubernetes injects into an object that names none. */
  getInjectedDefault(): ClassEntry | undefined {
    const order = this.#kind.injectionOrder;
    if (order === undefined) return undefined;
    this.#injected ??= this.list()
      .filter((entry) => entry.clusterDefault)
      .sort(order);
    return this.#injected[0];
  }
}

interface KindClasses {
  readonly kind: ClassKind;
  readonly classes: ClassList;
}

export function isClusterDefault({ kind, classes }: KindClasses, name: string): boolean {
  return name === kind.clusterDefault || classes.get(name)?.clusterDefault === true;
}

/** Returns the name that Kubernetes writes into an object that has none. */
export function getInjectedName({ kind, classes }: KindClasses): string | undefined {
  return kind.isDefaultedBySchema ? kind.clusterDefault : classes.getInjectedDefault()?.name;
}
