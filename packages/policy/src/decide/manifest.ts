import { defaultJobKinds } from "../governed.ts";
import { asObject, getValueAt } from "../json.ts";
import type { PolicyStore } from "../policy-store.ts";
import type { Resolution } from "../resolve/resolution.ts";
import type { TenantEntry } from "../resources/tenant.ts";
import { createUngovernedResult } from "./aggregate.ts";
import { type ClassReference, extractClassReferences, resolveReference } from "./class-references.ts";
import { createEvaluationContext, type EvaluationContext } from "./context.ts";
import { shouldReplaceClusterDefault } from "./defaults.ts";
import { evaluateTemplateReference, isViolation } from "./evaluate.ts";
import { formatEmptyFieldWarning } from "./messages.ts";
import { getResourceLayout } from "./resource-layout.ts";
import type { AdmissionResult, ClassFinding, ClassRequest } from "./result.ts";

export type Manifest = Omit<ClassRequest, "operation" | "oldObject">;

export interface ManifestResult {
  /** Why the webhooks would skip it: it uses no class, or no label or policy makes its namespace governed. */
  skipped?: "resource" | "label" | "exempt" | "excluded";
  /** What the policy store lacks. A cluster would deny the object, and `findings` has that denial. */
  missing?: "namespace" | "tenant";
  tenant?: TenantEntry | undefined;
  /** Every evaluated name and every default that would apply, in templates too. */
  findings: readonly ClassFinding[];
  /** Warnings that report no violation: a retired class, a grant that expires soon, an empty field. */
  notes: readonly { field: string; message: string }[];
  /** The classes behind the findings for which `isUndecided` holds. */
  unknownClasses: readonly { kind: string; name: string }[];
}

const EMPTY_RESULT = { findings: [], notes: [], unknownClasses: [] };

/** True if a finding depends on the absence of a class, which is a violation only if the policy store is complete. */
export function isUndecided({ rule }: ClassFinding): boolean {
  return rule === "unknownClass" || rule === "defaultMissing";
}

/** Returns the result of creating `manifest` at `manifest.now`. Every name in it counts as written by the client. */
export function evaluateManifest(policy: PolicyStore, manifest: Manifest): ManifestResult {
  const layout = getResourceLayout(policy, manifest, manifest.jobKinds ?? defaultJobKinds);
  const references = extractClassReferences(layout, manifest.object, { includeIgnored: true });
  if (references.length === 0) return { skipped: "resource", ...EMPTY_RESULT };

  const context = createEvaluationContext(policy, manifest, false);
  if ("absent" in context) {
    const { absent } = context;
    if (absent === "exempt" || absent === "excluded") return { skipped: absent, ...EMPTY_RESULT };
    if (absent === "unselected") return { skipped: "label", ...EMPTY_RESULT };
    const { findings } = createUngovernedResult(
      context,
      [],
      references.some(({ binding }) => binding),
    );
    return { missing: absent === "namespace" ? absent : "tenant", ...EMPTY_RESULT, findings };
  }

  const findings: ClassFinding[] = [];
  const notes: ManifestResult["notes"][number][] = [];
  for (const extracted of references) {
    const resolution = context.resolve(extracted.kind);
    const reference = resolveReference(resolution, extracted);
    if (reference === undefined) continue;
    const result =
      evaluateEmptyField(context, resolution, reference) ?? evaluateTemplateReference(context, resolution, reference);
    findings.push(...result.findings);
    for (const message of result.warnings ?? []) notes.push({ field: reference.field, message });
  }
  const unknownClasses = findings
    .filter(isUndecided)
    .map(({ classKind, requested, applied }) => ({ kind: classKind ?? "", name: requested ?? applied ?? "" }));
  return { tenant: context.tenant, findings, notes, unknownClasses };
}

/** Returns the result for a field with no value, as under server-side apply. Undefined if that makes no difference. */
function evaluateEmptyField(
  context: EvaluationContext,
  resolution: Resolution,
  reference: ClassReference,
): AdmissionResult | undefined {
  const { kind, subject, name, field, inTemplate, serviceAccount } = reference;
  const [{ path }] = kind.classFields;
  const chosen = resolution.default;
  const injected = resolution.classes.getInjectedDefault()?.name;
  const isWritten = Object.hasOwn(asObject(getValueAt(subject, path.slice(0, -1))), path.at(-1) as string);
  if (name !== null || inTemplate || !isWritten || !chosen || !injected || injected === chosen.name) return undefined;
  if (chosen.block.rule.source.replaceClusterDefault) return undefined;

  const replaces = shouldReplaceClusterDefault(resolution, chosen, injected, serviceAccount);
  const result = evaluateTemplateReference(
    context,
    resolution,
    replaces ? reference : { ...reference, name: injected },
  );
  if (result.findings.some(isViolation)) return result;
  return {
    ...result,
    warnings: [formatEmptyFieldWarning(chosen, field, injected, replaces), ...(result.warnings ?? [])],
  };
}
