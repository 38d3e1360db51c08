import {
  type ClassFinding,
  describeRuleSource,
  getUngovernedReason,
  isUndecided,
  type ManifestResult,
  type PolicyStore,
  quote,
  splitFieldPath,
} from "@classgate/policy";
import type { Installation } from "../installation.ts";
import type { FileObject } from "../manifests/objects.ts";
import { formatNames } from "../terminal/print.ts";
import { evaluateFileObject } from "./evaluate.ts";
import { type CheckFinding, type CheckResult, getObjectIdentity } from "./findings.ts";
import type { MissingClassDetector } from "./missing-classes.ts";
import { QuotaChecker } from "./quota-checker.ts";

export interface CheckContext {
  policy: PolicyStore;
  installation: Installation;
  missingClasses: MissingClassDetector;
  /** The namespace of objects without `metadata.namespace`. */
  namespace: string | undefined;
  now: number;
}

type FindingMessage = Pick<CheckFinding, "type" | "message"> & { rule?: string };

const MISSING_OBJECT_ADVICE = "Add it to the files, or pass --policy with the output of `classgate export`.";

/** Evaluates objects that reference classes, and appends the findings to a `CheckResult`. */
export class ObjectChecker {
  readonly #context: CheckContext;
  readonly #result: CheckResult;
  readonly #quotaChecker: QuotaChecker;
  readonly #skippedNamespaces = new Set<string>();
  readonly #classlessKinds = new Set<string>();

  constructor(context: CheckContext, result: CheckResult) {
    this.#context = context;
    this.#result = result;
    this.#quotaChecker = new QuotaChecker(context.policy, context.now);
  }

  checkObject(fileObject: FileObject): void {
    const { policy, installation, now } = this.#context;
    const namespace = fileObject.namespace || (this.#context.namespace ?? "default");
    const { jobKinds, contact } = installation;
    const evaluation = evaluateFileObject(policy, fileObject, { namespace, jobKinds, contact, now });
    if (evaluation === undefined) {
      this.#result.skipped++;
      this.#classlessKinds.add(fileObject.kind);
      return;
    }
    const reason = getUngovernedReason(policy, namespace, now);
    const quotaFindings = this.#quotaChecker.checkObject(fileObject, namespace);
    if (reason === undefined) this.#recordFindings(fileObject, namespace, evaluation);
    else if (quotaFindings) this.#result.checked++;
    else this.#recordSkipped(fileObject, namespace, reason);
    this.#result.findings.push(...(quotaFindings ?? []));
  }

  /** Returns the reasons for which objects were skipped. */
  describeSkipReasons(): string {
    const reasons = [
      ...(this.#classlessKinds.size > 0 ? [`no class is used by ${formatNames([...this.#classlessKinds])}`] : []),
      ...(this.#skippedNamespaces.size > 0 ? [`no rule applies in ${formatNames([...this.#skippedNamespaces])}`] : []),
    ];
    return reasons.join(", and ") || "the input contains no object that uses a class";
  }

  #recordSkipped(fileObject: FileObject, namespace: string, reason: string): void {
    this.#result.skipped++;
    if (this.#skippedNamespaces.has(namespace)) return;
    this.#skippedNamespaces.add(namespace);
    const message = `Namespace ${quote(namespace)} ${reason}, so no rule applies to its objects.`;
    this.#result.findings.push({ type: "skipped", ...fileObject.getLocation([]), rule: "ungoverned", message });
  }

  #recordFindings(fileObject: FileObject, namespace: string, { findings, notes, missing }: ManifestResult): void {
    this.#result.checked++;
    const tenant = this.#context.policy.getNamespace(namespace)?.tenant ?? undefined;
    const object = getObjectIdentity(fileObject, namespace);
    for (const finding of findings) {
      const { field, classKind, requested, applied, origin } = finding;
      const messages = missing
        ? [this.#formatMissingObject(fileObject, namespace, tenant)]
        : this.#formatFinding(finding);
      for (const { type, rule = finding.rule, message } of messages) {
        this.#result.findings.push({
          type,
          ...fileObject.getLocation(field === null ? ["metadata", "namespace"] : splitFieldPath(field)),
          object,
          tenant,
          policy: origin?.kind === "ClassPolicy" ? origin.name : undefined,
          field: field ?? undefined,
          classKind: classKind ?? undefined,
          className: applied ?? requested ?? undefined,
          rule,
          message,
        });
      }
    }
    for (const { field, message } of notes) {
      const location = fileObject.getLocation(splitFieldPath(field));
      this.#result.findings.push({ type: "warning", ...location, object, tenant, field, rule: "note", message });
    }
  }

  #formatFinding(finding: ClassFinding): FindingMessage[] {
    if (finding.message !== undefined) return [formatViolation(finding, finding.message)];
    const { outcome, enforced, classKind, applied, origin, field } = finding;
    const messages: FindingMessage[] = [];
    if (outcome === "defaulted" && !enforced) return messages;
    if (outcome === "defaulted") {
      const message = `${classKind} ${quote(applied ?? "")} applies, the default of ${describeRuleSource(origin)} (${field}).`;
      messages.push({ type: "default", message });
    }
    const message = this.#context.missingClasses.getReferenceWarning(finding);
    return message === undefined ? messages : [...messages, { type: "warning", rule: "absentClass", message }];
  }

  #formatMissingObject(fileObject: FileObject, namespace: string, tenant: string | undefined): FindingMessage {
    if (tenant !== undefined) {
      const message = `Tenant ${quote(tenant)}, to which namespace ${quote(namespace)} belongs, is unknown. ${MISSING_OBJECT_ADVICE}`;
      return { type: "undecided", message };
    }
    const advice =
      fileObject.namespace || this.#context.namespace
        ? MISSING_OBJECT_ADVICE
        : "The object names no namespace: pass -n.";
    return { type: "undecided", message: `Namespace ${quote(namespace)} is unknown. ${advice}` };
  }
}

function formatViolation(finding: ClassFinding, message: string): FindingMessage {
  const { classKind, field, requested, applied, rule, origin, enforcement = "deny" } = finding;
  if (rule === "malformed") {
    return {
      type: "invalid",
      message: `${field} must be a string, and its parents must be maps. Quote YAML values such as 10, no or {{ x }}.`,
    };
  }
  const text = isUndecided(finding)
    ? `${classKind} ${quote(requested ?? applied ?? "")} is unknown, and the rule of ${describeRuleSource(origin)} depends on it (${field}). ${MISSING_OBJECT_ADVICE}`
    : message;
  if (enforcement !== "deny")
    return { type: "warning", message: `${text} Admitted under enforcement: ${enforcement}.` };
  return { type: isUndecided(finding) ? "undecided" : "violation", message: text };
}
