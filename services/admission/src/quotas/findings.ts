// Converts the outcomes of ClassQuotas to findings, warnings and a denial.
import {
  type AdmissionResult,
  appendContact,
  type ClassFinding,
  NO_CLASS_FIELDS,
  type QuotaItem,
  quotaKinds,
  quote,
} from "@classgate/policy";
import type { ObjectUsage } from "@classgate/quota";
import type { QuotaOutcome } from "./review.ts";

export interface FindingContext {
  readonly usage: ObjectUsage;
  readonly observe: boolean;
  readonly contact: string | undefined;
  isDenial(outcome: QuotaOutcome): boolean;
}

/** Returns `result` with a finding for each of `outcomes` that has a violation or a failure. */
export function addQuotaOutcomes(
  result: AdmissionResult,
  outcomes: readonly QuotaOutcome[],
  context: FindingContext,
): AdmissionResult {
  const findings = outcomes.flatMap((outcome) => createFindings(outcome, context));
  if (findings.length === 0) return result;
  const getMessages = (selected: readonly ClassFinding[]): string[] => selected.flatMap(({ message }) => message ?? []);
  const denials = findings.filter(({ outcome, enforced }) => enforced && outcome === "refused");
  // An exceeded limit is final, whatever another quota could not tell.
  const exceeded = denials.filter(({ rule }) => rule === "quota");
  const messages = getMessages(exceeded.length > 0 ? exceeded : denials);
  const warned = findings.filter(({ outcome, enforcement }) => outcome === "violation" && enforcement !== "audit");
  return {
    ...result,
    findings: [...result.findings, ...findings],
    warnings: [...(result.warnings ?? []), ...getMessages(warned)],
    ...(denials.length > 0 && {
      denial: appendContact(messages.join(" "), context.contact),
      isRetryable: exceeded.length === 0,
    }),
  };
}

/** Returns the fields of a finding that name the class through which `item` matches `usage`. */
export function getClassFields(
  { key, names }: QuotaItem,
  usage: ObjectUsage,
): Pick<ClassFinding, "classKind" | "field" | "requested"> {
  const { kind, classFields } = quotaKinds[key].kind;
  const requested = usage.classes[key]?.find((name) => names?.includes(name) ?? true) ?? null;
  return { classKind: kind, field: classFields[0].field, requested };
}

function createFindings(outcome: QuotaOutcome, { usage, observe, isDenial }: FindingContext): ClassFinding[] {
  const { quota, group, violations, failure } = outcome;
  const isDenied = isDenial(outcome);
  const common = {
    ...NO_CLASS_FIELDS,
    outcome: isDenied ? "refused" : "violation",
    enforced: !observe && quota.enforcement !== "audit",
    enforcement: quota.enforcement,
    quota: { name: quota.name, group },
  } as const;
  if (violations.length > 0)
    return violations.map(({ item, message, isExceeded }) => ({
      ...common,
      ...getClassFields(item, usage),
      rule: "quota",
      message: isDenied && isExceeded ? appendOverflowHint(message, item) : message,
    }));
  if (failure === undefined) return [];
  const consequence = isDenied ? "Try again." : "The object is admitted without that check.";
  const message = `Classgate cannot check ClassQuota ${quote(quota.name)} now: ${failure}. ${consequence}`;
  return [{ ...common, rule: "quotaUnavailable", message }];
}

function appendOverflowHint(message: string, { overflowClass }: QuotaItem): string {
  if (overflowClass === undefined) return message;
  const condition = "only if that class exists, its namespace may use it, and it fits there";
  return `${message} A new pod gets the overflowClass ${quote(overflowClass)} ${condition}.`;
}
