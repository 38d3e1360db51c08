// Aggregates objects by group and class. Memory use is a small constant for each workload, and zero for each pod.
import {
  type ClassFinding,
  type ClassKind,
  type ClassUse,
  listClassUses,
  type NamespaceEntry,
  pods,
  resolveNamespace,
} from "@classgate/policy";
import { evaluateStoredObject, type ScannedObject } from "@classgate/scanner";
import { compareNames, type GroupName, getDefaultClassName, getGroupName, type ScanContext } from "./context.ts";
import type { ClassConsumer, ClassTotal, ClassUsage, ScanViolation, UsageReport } from "./report.ts";
import { getResourceRequests } from "./requests.ts";
import { compareValues, getClassKey, sumAmounts } from "./totals.ts";

interface UsageEntry {
  readonly kind: ClassKind;
  readonly usage: ClassUsage;
  /** The highest priority value in the objects themselves. */
  storedValue?: number;
  /** Each workload's violations for this class, by workload uid. */
  readonly workloads: Map<string, readonly ScanViolation[]>;
}

const NO_VIOLATIONS: readonly ScanViolation[] = [];

export class UsageAggregator {
  readonly #scanContext: ScanContext;
  readonly #classFilter: string | undefined;
  readonly #usageEntries = new Map<string, UsageEntry>();
  readonly #users: ClassConsumer[] = [];
  readonly #violations: ScanViolation[] = [];
  readonly #missingTenantWorkloads = new Set<string>();
  /** Most messages are repeated for every workload of a group, so they are interned. */
  readonly #messages = new Map<string, string>();
  #examinedCount = 0;

  constructor(scanContext: ScanContext, classFilter?: string) {
    this.#scanContext = scanContext;
    this.#classFilter = classFilter;
  }

  add(item: ScannedObject): void {
    const { policy, now } = this.#scanContext;
    const namespace = policy.getNamespace(item.namespace) as NamespaceEntry;
    const group = getGroupName(this.#scanContext, namespace);
    const violations = evaluateStoredObject(policy, item, now).findings.filter(({ message }) => message !== undefined);
    const counted = new Set<UsageEntry>();
    this.#examinedCount++;

    for (const use of listClassUses(policy, item)) {
      const fieldViolations = violations.filter(
        ({ field, classKind }) => field === use.field && classKind === use.kind.kind,
      );
      const name = use.name ?? this.#getPendingDefault(namespace, use);
      if (
        name !== (this.#classFilter ?? name) ||
        (name === null && fieldViolations.length === 0 && !isUnsetClassReported(use.kind))
      )
        continue;
      const usageEntry = this.#registerWorkload(item, group, use.kind, name);
      for (const finding of fieldViolations) this.#recordViolationOnce(usageEntry, item, finding);
      if (use.inTemplate || counted.has(usageEntry)) continue;
      counted.add(usageEntry);
      countObject(usageEntry, item);
    }
    // A missing Tenant is a violation of the whole object, with no associated class.
    const missing = violations.find(({ classKind }) => classKind === null);
    if (missing && this.#classFilter === undefined && !this.#missingTenantWorkloads.has(item.workload.uid)) {
      this.#missingTenantWorkloads.add(item.workload.uid);
      this.#recordViolation(toClassConsumer(item, { group, classKind: null, className: null }), missing);
    }
  }

  createReport(namespaces: number): UsageReport {
    const { policy, label } = this.#scanContext;
    const getKindIndex = ({ classKind }: ClassTotal) => policy.classKinds.findIndex(({ kind }) => kind === classKind);
    const entriesByClass = Map.groupBy(this.#usageEntries.values(), ({ usage }) => getClassKey(usage));
    const classes = Array.from(entriesByClass.values(), (entries) => ({ entries, total: this.#createTotal(entries) }));
    classes.sort(
      ({ total: a }, { total: b }) =>
        getKindIndex(a) - getKindIndex(b) || compareValues(a.value, b.value) || compareNames(a.className, b.className),
    );
    const usage = classes.flatMap(({ entries }) =>
      entries.map((entry) => entry.usage).sort((a, b) => compareNames(a.group, b.group)),
    );
    return {
      groupBy: label,
      namespaces,
      examined: this.#examinedCount,
      totals: classes.map(({ total }) => total),
      usage,
      ...(this.#classFilter !== undefined && { users: this.#users.sort(compareWorkloads) }),
      violations: this.#violations.sort(compareWorkloads),
    };
  }

  /** `entries` is not empty, and has one class. */
  #createTotal(entries: readonly UsageEntry[]): ClassTotal {
    const { kind, usage } = entries[0] as UsageEntry;
    const { classKind, className } = usage;
    const classValue =
      className === null ? kind.valueWithoutClass : this.#scanContext.policy.get(kind.resource, className)?.value;
    const value = classValue ?? entries.map(({ storedValue }) => storedValue).sort(compareValues)[0];
    return { classKind, className, value, groups: entries.length, ...sumAmounts(entries.map(({ usage }) => usage)) };
  }

  /** Returns the default that objects created from a template would get. A stored object is already defaulted. */
  #getPendingDefault(namespace: NamespaceEntry, { kind, inTemplate, ranksJob }: ClassUse): string | null {
    const { policy, now } = this.#scanContext;
    return inTemplate ? getDefaultClassName(resolveNamespace(policy, namespace, kind, now), ranksJob) : null;
  }

  #registerWorkload(item: ScannedObject, group: GroupName, kind: ClassKind, className: string | null): UsageEntry {
    const classKind = kind.kind;
    const usageEntry = this.#usageEntries.getOrInsertComputed(JSON.stringify([group, classKind, className]), () => {
      return { kind, usage: { group, classKind, className, ...sumAmounts([]) }, workloads: new Map() };
    });
    if (!usageEntry.workloads.has(item.workload.uid)) {
      usageEntry.workloads.set(item.workload.uid, NO_VIOLATIONS);
      usageEntry.usage.workloads++;
      if (this.#classFilter !== undefined) this.#users.push(toClassConsumer(item, usageEntry.usage));
    }
    return usageEntry;
  }

  /** A workload's template and each of its pods violate the same rule. The template comes first, and is the object to edit. */
  #recordViolationOnce({ usage, workloads }: UsageEntry, item: ScannedObject, finding: ClassFinding): void {
    const known = workloads.get(item.workload.uid) ?? NO_VIOLATIONS;
    const { rule, enforcement = "deny" } = finding;
    if (known.some((other) => other.rule === rule && other.enforcement === enforcement)) return;
    if (known.length === 0) usage.violations++;
    workloads.set(item.workload.uid, known.concat(this.#recordViolation(toClassConsumer(item, usage), finding)));
  }

  #recordViolation(
    consumer: ClassConsumer,
    { rule, enforcement = "deny", message: text = "" }: ClassFinding,
  ): ScanViolation {
    const { group, namespace, kind, name, classKind, className } = consumer;
    const message = this.#messages.getOrInsert(text, text);
    const violation = { group, namespace, kind, name, classKind, className, rule, enforcement, message };
    this.#violations.push(violation);
    return violation;
  }
}

/** True if objects without a class of this kind are reported. False for RuntimeClass, which most pods omit. */
function isUnsetClassReported({ withoutClass, valueWithoutClass }: ClassKind): boolean {
  return withoutClass !== "admitted" || valueWithoutClass !== undefined;
}

function countObject(usageEntry: UsageEntry, item: ScannedObject): void {
  const { kind, usage } = usageEntry;
  const value = kind.getObjectPriority?.(item.object)?.value;
  if (value !== undefined) usageEntry.storedValue = Math.max(value, usageEntry.storedValue ?? value);
  const { milliCpu, memory, storage } = getResourceRequests(item);
  usage.objects++;
  if (item.resource === pods.resource && item.group === pods.group) usage.pods++;
  usage.milliCpu += milliCpu;
  usage.memory += memory;
  usage.storage += storage;
}

function toClassConsumer(
  { namespace, workload: { kind, name } }: ScannedObject,
  { group, classKind, className }: Pick<ClassConsumer, "group" | "classKind" | "className">,
): ClassConsumer {
  return { group, namespace, kind, name, classKind, className };
}

function compareWorkloads(a: ClassConsumer, b: ClassConsumer): number {
  return (
    compareNames(a.group, b.group) ||
    compareNames(a.namespace, b.namespace) ||
    compareNames(a.kind, b.kind) ||
    compareNames(a.name, b.name)
  );
}
