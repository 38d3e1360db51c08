import { EXIT } from "../exit-codes.ts";
import type { FileObject } from "../manifests/objects.ts";
import type { InputProblem } from "../manifests/problem.ts";

export type FindingType = "invalid" | "violation" | "undecided" | "warning" | "default" | "skipped";

export interface CheckFinding extends InputProblem {
  type: FindingType;
  /** The deciding rule, such as `notListed`, `defaults[0]` or `namespaceMissing`. */
  rule: string;
  object?: { kind: string; name: string; namespace?: string | undefined };
  tenant?: string | undefined;
  /** The ClassPolicy whose block decided. */
  policy?: string | undefined;
  field?: string | undefined;
  classKind?: string | undefined;
  className?: string | undefined;
}

export interface CheckResult {
  /** The number of objects evaluated. */
  checked: number;
  /** The number of objects skipped because they reference no class or are in an ungoverned namespace. */
  skipped: number;
  findings: CheckFinding[];
}

export function getObjectIdentity({ kind, name }: FileObject, namespace?: string): NonNullable<CheckFinding["object"]> {
  return { kind, name, namespace };
}

export function countFindings({ findings }: CheckResult, type: FindingType): number {
  return findings.reduce((sum, finding) => sum + Number(finding.type === type), 0);
}

export function getExitCode(result: CheckResult, strict: boolean): number {
  if (countFindings(result, "invalid") > 0) return EXIT.failure;
  if (countFindings(result, "violation") > 0 || (strict && countFindings(result, "warning") > 0)) return EXIT.findings;
  return countFindings(result, "undecided") > 0 ? EXIT.undecided : EXIT.ok;
}
