import type { Block, ClassFinding, PolicyStore } from "@classgate/policy";
import { evaluateStoredObject, type ScannedObject, type Workload } from "@classgate/scanner";

/** The violations of one rule by the objects of one workload. */
export interface WorkloadViolation {
  /** The Tenant or ClassPolicy that defines the rule. */
  readonly origin: Block["origin"];
  /** `warn` if the rule's enforcement allows the object. */
  readonly result: "fail" | "warn";
  readonly classKind: string;
  readonly className: string;
  readonly rule: string;
  readonly message: string;
  readonly workload: Workload;
  /** The first `MAX_EXAMPLES` violating objects. */
  examples: Workload[];
  findings: number;
}

export interface NamespaceResults {
  /** This and `byKind` count every violation, including those beyond the size limit of `violations`. */
  readonly summary: { fail: number; warn: number };
  readonly byKind: Map<string, number>;
  readonly violations: Map<string, WorkloadViolation>;
}

/** The workloads that are allowed only because of a grant that expires. */
export interface GrantDependents {
  readonly expires: number;
  readonly uids: Set<string>;
}

/** Keeps a Report well under etcd's 1.5 MiB. */
export const MAX_VIOLATIONS_PER_NAMESPACE = 250;
/** Above this total, the per-namespace limit drops to `REDUCED_VIOLATIONS_PER_NAMESPACE`. */
const TOTAL_VIOLATIONS_THRESHOLD = 50_000;
const REDUCED_VIOLATIONS_PER_NAMESPACE = 5;
const MAX_EXAMPLES = 3;
const MAX_TEXT_LENGTH = 1024;

/** The results of one scan, by namespace, in bounded memory. */
export class ScanResults {
  readonly namespaces = new Map<string, NamespaceResults>();
  /** By namespace and grant. */
  readonly dependents = new Map<string, Map<string, GrantDependents>>();
  /** One copy of each message, since the workloads of a namespace usually share theirs. */
  readonly #messages = new Map<string, string>();
  #violationCount = 0;

  evaluate(policy: PolicyStore, item: ScannedObject, now: number): void {
    const evaluation = evaluateStoredObject(policy, item, now);
    // The namespace was deleted after the scan started.
    if (evaluation.missing === "namespace") return;
    for (const finding of evaluation.findings) {
      const { grant, message, enforcement = "deny" } = finding;
      if (grant?.expires !== undefined) this.#addDependent(item, grant.name, grant.expires);
      if (message === undefined) continue;
      const origin = finding.origin ?? { kind: "Tenant", name: policy.getNamespace(item.namespace)?.tenant ?? "" };
      this.#addViolation(item, finding, origin, enforcement === "deny" ? "fail" : "warn");
    }
  }

  #addDependent({ namespace, workload }: ScannedObject, grant: string, expires: number): void {
    const grants = this.dependents.get(namespace) ?? new Map<string, GrantDependents>();
    const dependents = grants.get(grant) ?? { expires, uids: new Set() };
    dependents.uids.add(workload.uid);
    this.dependents.set(namespace, grants.set(grant, dependents));
  }

  #addViolation(
    item: ScannedObject,
    finding: ClassFinding,
    origin: WorkloadViolation["origin"],
    result: WorkloadViolation["result"],
  ): void {
    const { namespace, workload, apiVersion, kind, name, uid } = item;
    const results = this.namespaces.get(namespace) ?? createNamespaceResults();
    this.namespaces.set(namespace, results);
    const classKind = finding.classKind ?? "none";
    results.summary[result]++;
    results.byKind.set(classKind, (results.byKind.get(classKind) ?? 0) + 1);

    const className = truncateText(finding.requested ?? finding.applied ?? "");
    const key = JSON.stringify([workload.uid, classKind, className, origin, finding.rule]);
    let violation = results.violations.get(key);
    if (violation === undefined) {
      if (
        results.violations.size >=
        (this.#violationCount < TOTAL_VIOLATIONS_THRESHOLD
          ? MAX_VIOLATIONS_PER_NAMESPACE
          : REDUCED_VIOLATIONS_PER_NAMESPACE)
      )
        return;
      const message = truncateText(finding.message ?? "");
      violation = {
        origin,
        result,
        classKind,
        className,
        rule: finding.rule,
        message: this.#messages.getOrInsert(message, message),
        workload,
        examples: [],
        findings: 0,
      };
      results.violations.set(key, violation);
      this.#violationCount++;
    }
    violation.findings++;
    const isNew = violation.examples.at(-1)?.uid !== uid;
    // `push` would reserve space for 16 more elements.
    if (isNew && violation.examples.length < MAX_EXAMPLES)
      violation.examples = violation.examples.concat({ apiVersion, kind, name, uid });
  }
}

function createNamespaceResults(): NamespaceResults {
  return { summary: { fail: 0, warn: 0 }, byKind: new Map(), violations: new Map() };
}

function truncateText(text: string): string {
  return text.slice(0, MAX_TEXT_LENGTH);
}
