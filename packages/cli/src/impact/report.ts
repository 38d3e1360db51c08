import { compareStrings, escapeUnprintable, quote } from "@classgate/policy";
import type { ScannedObject } from "@classgate/scanner";
import { getColours } from "../terminal/colour.ts";
import { formatCount, formatNames } from "../terminal/print.ts";
import { formatTable } from "../terminal/table.ts";
import type { ImpactChange } from "./compare.ts";
import type { LoosenedQuota } from "./loosened-quotas.ts";
import type { AllowedClass, Loosening } from "./loosening.ts";

type GroupedChange = ImpactChange & { objects: { kind: string; name: string; field: string | null }[] };

export interface WorkloadImpact {
  namespace: string;
  kind: string;
  name: string;
  changes: GroupedChange[];
}

/** Groups the changes to a workload's template and to the objects that it owns, so that 500 replicas are one row. */
export class ImpactAggregator {
  readonly #workloads = new Map<string, Omit<WorkloadImpact, "changes"> & { changes: Map<string, GroupedChange> }>();

  add({ namespace, workload, kind, name }: ScannedObject, field: string | null, change: ImpactChange): void {
    const id = `${namespace} ${workload.kind} ${workload.name}`;
    const { changes } = this.#workloads.getOrInsertComputed(id, () => ({
      namespace,
      kind: workload.kind,
      name: workload.name,
      changes: new Map(),
    }));
    const key = `${change.type} ${describeChange(change)}`;
    changes.getOrInsertComputed(key, () => ({ ...change, objects: [] })).objects.push({ kind, name, field });
  }

  /** Returns the workloads, sorted by namespace, kind and name. */
  listWorkloads(): WorkloadImpact[] {
    const sorted = [...this.#workloads].sort(([a], [b]) => compareStrings(a, b));
    return sorted.map(([, group]) => ({ ...group, changes: [...group.changes.values()] }));
  }
}

export function countWorkloads(workloads: readonly WorkloadImpact[], ...types: ImpactChange["type"][]): number {
  return workloads.filter(({ changes }) => changes.some((change) => types.includes(change.type))).length;
}

export function describeImpact(workloads: readonly WorkloadImpact[], examined: number, namespaces: number): string[] {
  const scope = `Examined ${formatCount(examined, "object")} in ${formatCount(namespaces, "namespace")}`;
  if (namespaces === 0) return ["The proposal affects no namespace."];
  if (workloads.length === 0) return [`${scope}: none would violate a rule or get a different default.`];

  const { red, yellow, cyan } = getColours();
  const labels = {
    refused: red("denied"),
    warned: yellow("warned"),
    alreadyRefused: red("already denied"),
    alreadyWarned: yellow("already warned"),
    classMissing: red("class missing"),
    default: cyan("default"),
  };
  const rows = workloads.flatMap(({ namespace, kind, name, changes }) =>
    changes.map((change) => ({
      namespace,
      workload: escapeUnprintable(`${kind}/${name}`),
      change: labels[change.type],
      class: escapeUnprintable(describeChange(change)),
      objects: countByKind(change.objects),
    })),
  );
  const warned = countWorkloads(workloads, "warned", "alreadyWarned");
  const alreadyDeniedCount = countWorkloads(workloads, "alreadyRefused");
  const classMissingCount = countWorkloads(workloads, "classMissing");
  const totals = [
    `${formatCount(countWorkloads(workloads, "refused"), "workload")} would newly be denied`,
    ...(classMissingCount > 0 ? [`${classMissingCount} would reference a deleted class`] : []),
    ...(alreadyDeniedCount > 0 ? [`${alreadyDeniedCount} would still be denied`] : []),
    ...(warned > 0 ? [`${warned} would violate a rule that is not enforced`] : []),
    `${countWorkloads(workloads, "default")} would get a different default`,
  ];
  return [formatTable(rows), "", `${scope}: ${totals.join(", ")}.`];
}

export function describePruning(pruned: readonly string[]): string[] {
  return pruned.map((object) => `${escapeUnprintable(object)} is in no file, and would be deleted.`);
}

/** Returns a line for each loosened kind, class, reference and quota. An unrestricted kind's classes are omitted. */
export function describeLoosening(
  { unrestricted, newlyAllowed, loosenedReferences }: Loosening,
  quotas: readonly LoosenedQuota[],
): string[] {
  const formatLine = (namespaces: readonly string[], predicate: string): string =>
    `${formatCount(namespaces.length, "namespace")} ${escapeUnprintable(predicate)}: ${formatNames(namespaces)}.`;
  const unrestrictedByKind = new Map(unrestricted.map(({ classKind, namespaces }) => [classKind, new Set(namespaces)]));
  return [
    ...unrestricted.map(({ classKind, namespaces }) => formatLine(namespaces, `would be allowed any ${classKind}`)),
    ...newlyAllowed.flatMap((allowed) => {
      const namespaces = allowed.namespaces.filter((name) => !unrestrictedByKind.get(allowed.classKind)?.has(name));
      return namespaces.length > 0 ? formatLine(namespaces, describeAllowedClass(allowed)) : [];
    }),
    ...loosenedReferences.map(({ classKind, resource, path, change, namespaces }) =>
      formatLine(namespaces, `would have fewer ${classKind} references evaluated (${path} of ${resource} ${change})`),
    ),
    ...quotas.map(({ name, change, namespaces }) =>
      formatLine(namespaces, `would be less limited by ClassQuota ${quote(name)} (${change})`),
    ),
  ];
}

function describeAllowedClass({ classKind, className, serviceAccounts, after }: AllowedClass): string {
  if (className === null) return `may be allowed more ${classKind} names by a changed regex`;
  const condition = serviceAccounts ? ` in pods that run as ${formatNames(serviceAccounts)}` : "";
  return `would be allowed ${classKind} ${quote(className)}${condition}${after ? ` after ${after}` : ""}`;
}

function describeChange(change: ImpactChange): string {
  if (change.type === "default")
    return `${change.classKind} ${formatClassName(change.from)} -> ${formatClassName(change.to)}`;
  const { classKind, className, rule, origin } = change;
  const source = origin?.kind === "ClassPolicy" ? `${origin.kind}/${origin.name}: ` : "";
  return classKind === null ? rule : `${classKind} ${formatClassName(className)} (${source}${rule})`;
}

function formatClassName(name: string | null): string {
  return name === null ? "<none>" : name || '""';
}

function countByKind(objects: GroupedChange["objects"]): string {
  const objectsByKind = Map.groupBy(objects, ({ kind }) => kind);
  return Array.from(objectsByKind, ([kind, group]) =>
    formatCount(new Set(group.map(({ name }) => name)).size, kind, kind.endsWith("s") ? `${kind}es` : `${kind}s`),
  ).join(", ");
}
