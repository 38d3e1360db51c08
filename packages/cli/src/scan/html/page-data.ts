import type { ClassKind, NamespaceEntry } from "@classgate/policy";
import type { html } from "hono/html";
import { compareNames, type ScanContext } from "../context.ts";
import type { ClassId, ScanReport } from "../report.ts";
import { compareValues } from "../totals.ts";

/** The input of the HTML report. */
export interface PageData {
  readonly scanContext: ScanContext;
  readonly namespaces: readonly NamespaceEntry[];
  readonly classFilter: string | undefined;
  readonly report: ScanReport;
}

/** The return type of `html`, whose interpolated values are escaped. */
export type Markup = ReturnType<typeof html>;

export interface DisplayedClass extends ClassId {
  readonly kind: ClassKind;
  /** The priority value. Undefined for other kinds, and for a missing class that no pod uses. */
  readonly value: number | undefined;
}

/** Returns the classes that exist or are in use, by kind and then in descending order of value. */
export function listDisplayedClasses({ scanContext: { policy }, classFilter, report }: PageData): DisplayedClass[] {
  return policy.classKinds.flatMap((kind) => {
    const values = new Map<string | null, number | undefined>();
    for (const { name, value } of policy.listClasses(kind.resource)) {
      if (name === (classFilter ?? name)) values.set(name, value);
    }
    for (const { classKind, className, value } of report.totals) {
      if (classKind === kind.kind) values.set(className, value);
    }
    return Array.from(values, ([className, value]) => ({ kind, classKind: kind.kind, className, value })).sort(
      (a, b) => compareValues(a.value, b.value) || compareNames(a.className, b.className),
    );
  });
}
