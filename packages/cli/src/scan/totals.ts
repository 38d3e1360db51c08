import type { ClassId, UsageAmounts } from "./report.ts";

/** Returns the sum of each amount over `rows`. */
export function sumAmounts(rows: readonly UsageAmounts[]): UsageAmounts {
  const total = { pods: 0, objects: 0, workloads: 0, milliCpu: 0, memory: 0, storage: 0, violations: 0 };
  for (const key of Object.keys(total) as (keyof UsageAmounts)[]) for (const row of rows) total[key] += row[key];
  return total;
}

/** Returns a map key that is unique across kinds. */
export function getClassKey({ classKind, className }: ClassId): string {
  return className === null ? classKind : `${classKind}/${className}`;
}

/** Compares priority values in descending order, with undefined last. */
export function compareValues(a: number | undefined, b: number | undefined): number {
  return a === undefined || b === undefined ? Number(a === undefined) - Number(b === undefined) : b - a;
}
