// The classes that each namespace requires, so that its objects are allowed both as stored and when re-created.
import {
  type ClassKind,
  type ClassResource,
  type ClassUse,
  listClassUses,
  MAX_NAME_LENGTH,
  type NamespaceEntry,
  priority,
  type Resolution,
  resolveNamespace,
  SYSTEM_CLASSES,
} from "@classgate/policy";
import { listKindsForResource, type ScannedObject, toSubmittedObject } from "@classgate/scanner";
import { compareNames, type GroupName, getDefaultClassName, getGroupName, type ScanContext } from "../scan/context.ts";

/** One namespace's need for one class. */
export interface ClassRequirement {
  readonly namespace: NamespaceEntry;
  readonly group: GroupName;
  /** Null if no `allowed` list can admit the object, such as an Ingress with no class. */
  readonly name: string | null;
  /** The lowest `maxValue` that admits it. Undefined for other kinds, and for a class that does not exist. */
  value: number | undefined;
}

export interface KindRequirements {
  readonly kind: ClassKind;
  /** The classes that every namespace is allowed, sorted by name. */
  readonly defaultNames: readonly string[];
  /** The lowest `maxValue` that admits `defaultNames` and objects with no class. */
  readonly defaultValue: number;
  /** What the groups need beyond the defaults, sorted by class and namespace. */
  readonly byPolicy: readonly (ClassRequirement & { group: string; name: string })[];
  /** What add-ons need beyond the defaults, and what no `maxValue` should or can admit. Sorted likewise. */
  readonly byGrant: readonly (ClassRequirement & { name: string })[];
  readonly unlistable: readonly ClassRequirement[];
}

export class RequiredClasses {
  /** The values of the group label, sorted. Namespaces without the label are add-ons. */
  readonly groups: readonly string[];
  readonly #scanContext: ScanContext;
  /** Priority is always governed, since every cluster has the system classes. Other kinds are once they are in use. */
  readonly #requirements = new Map<ClassResource, Map<string, ClassRequirement>>([[priority.resource, new Map()]]);
  readonly #addOnDefaults = new Map<ClassResource, Set<string>>();

  constructor(scanContext: ScanContext, namespaces: readonly NamespaceEntry[]) {
    this.#scanContext = scanContext;
    const groups = new Set<string>();
    for (const namespace of namespaces) {
      const group = getGroupName(scanContext, namespace);
      if (group !== null) groups.add(group);
      // If a new block denied the current default, a different default would replace it. A grant does not prevent that.
      for (const kind of scanContext.policy.classKinds) {
        const name = this.#resolveRules(namespace, kind).default?.name;
        if (name === undefined) continue;
        this.#addRequirement(namespace, kind, name);
        if (group === null) this.#addOnDefaults.getOrInsertComputed(kind.resource, () => new Set()).add(name);
      }
    }
    this.groups = [...groups].sort();
  }

  add(item: ScannedObject): void {
    const { policy } = this.#scanContext;
    const namespace = policy.getNamespace(item.namespace) as NamespaceEntry;
    for (const use of listClassUses(policy, item)) {
      // A pod keeps its priority if its class is re-created with another value.
      this.#addReference(namespace, use, use.inTemplate ? undefined : use.kind.getObjectPriority?.(item.object)?.value);
    }
    // A re-created object behaves like a template: its defaulted fields are defaulted again.
    const submitted = toSubmittedObject(item.object, listKindsForResource(policy, item));
    for (const use of listClassUses(policy, { ...item, object: submitted })) {
      if (use.name === null) this.#addReference(namespace, { ...use, inTemplate: true });
    }
  }

  /** Returns the requirements of each kind in use, in the order of the kinds. */
  listKinds(): KindRequirements[] {
    return this.#scanContext.policy.classKinds
      .filter(({ resource }) => this.#requirements.has(resource))
      .map((kind) => this.#classifyRequirements(kind));
  }

  #classifyRequirements(kind: ClassKind): KindRequirements {
    const classes = this.#scanContext.policy.getClassList(kind.resource);
    const defaultNames = new Set(this.#addOnDefaults.get(kind.resource));
    for (const { name, clusterDefault } of classes.list()) if (clusterDefault) defaultNames.add(name);
    if (kind.clusterDefault !== undefined) defaultNames.add(kind.clusterDefault);
    if (kind.withoutClass === "asEmpty") defaultNames.add("");
    const defaultValue = Math.max(0, ...Array.from(defaultNames, (name) => classes.get(name)?.value ?? 0));

    const classify = ({ group, name, value }: ClassRequirement) => {
      if (name === null) return "unlistable";
      if (!hasMaxValue(kind)) return defaultNames.has(name) ? "byDefault" : group === null ? "byGrant" : "byPolicy";
      const isSystemClass = kind === priority && SYSTEM_CLASSES.some((system) => system.name === name);
      if (isSystemClass || value === undefined) return "byGrant";
      return value <= defaultValue ? "byDefault" : group === null ? "byGrant" : "byPolicy";
    };
    const sorted = [...(this.#requirements.get(kind.resource)?.values() ?? [])].sort(
      (a, b) => compareNames(a.name, b.name) || compareNames(a.namespace.name, b.namespace.name),
    );
    const { byPolicy = [], byGrant = [], unlistable = [] } = Object.groupBy(sorted, classify);
    const lists = { byPolicy, byGrant, unlistable } as Pick<KindRequirements, "byPolicy" | "byGrant" | "unlistable">;
    return { kind, defaultNames: [...defaultNames].sort(), defaultValue, ...lists };
  }

  #addReference(namespace: NamespaceEntry, { kind, name, inTemplate, ranksJob }: ClassUse, storedValue?: number): void {
    const used = name ?? (inTemplate ? getDefaultClassName(this.#resolveRules(namespace, kind), ranksJob) : null);
    if (used !== null) this.#addRequirement(namespace, kind, used.length > MAX_NAME_LENGTH ? null : used, storedValue);
    else if (kind.withoutClass === "asEmpty") this.#addRequirement(namespace, kind, "");
    else if (kind.withoutClass === "refused") this.#addRequirement(namespace, kind, null);
  }

  #addRequirement(namespace: NamespaceEntry, kind: ClassKind, name: string | null, storedValue?: number): void {
    const requirement = this.#requirements
      .getOrInsertComputed(kind.resource, () => new Map())
      .getOrInsertComputed(JSON.stringify([namespace.name, name]), () => {
        const value = name === null ? undefined : this.#scanContext.policy.get(kind.resource, name)?.value;
        return { namespace, group: getGroupName(this.#scanContext, namespace), name, value };
      });
    if (requirement.value !== undefined && storedValue !== undefined) {
      requirement.value = Math.max(requirement.value, storedValue);
    }
  }

  #resolveRules(namespace: NamespaceEntry, kind: ClassKind): Resolution {
    return resolveNamespace(this.#scanContext.policy, namespace, kind, this.#scanContext.now);
  }
}

export function hasMaxValue({ limits }: ClassKind): boolean {
  return limits.includes("maxValue");
}

/** Returns the distinct `values`, sorted. */
export function listDistinct(values: Iterable<string>): string[] {
  return [...new Set(values)].sort();
}
