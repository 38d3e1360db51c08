// The chart's entries for updates, jobs and templates select tenants' namespaces. These copies extend them to the
// namespaces that only a policy selects.
import {
  type Block,
  type ClassKind,
  classKinds,
  deniesTemplates,
  governedResources,
  includesResource,
  priority,
  requiresLabel,
  type SelectorTerms,
} from "@classgate/policy";
import type { ChartEntry, ChartInput, Role } from "./chart-input.ts";
import { createEntryName, FAIL_OPEN, type RouteEntry } from "./entries.ts";
import { findCommonTerms, mergeSelectors } from "./selectors.ts";
import { createNamespaceSelector, type Stage } from "./webhook.ts";

/** Namespaces in which `blocks` apply. Without `blocks`, any block could. */
export interface CopyTarget {
  readonly terms: SelectorTerms;
  readonly blocks?: readonly Block[];
}

interface KeyedTerms {
  readonly key: string;
  readonly terms: SelectorTerms;
}

/** Beyond this many selectors, one fail-open copy covers every namespace that they could select. */
const MAX_FAIL_OPEN_COPIES = 4;
/** The chart's condition that avoids a second call. A copy cannot rely on the other entry being copied too. */
const EXCLUSION_CONDITION = "no-other-entry-matches";

/** Routes cover the updates of custom kinds. */
const canChange = (kind: ClassKind): boolean =>
  classKinds.includes(kind) && kind.classFields.some(({ mutable }) => mutable);
/** No workload or job has a template of the other resources that a ClassDefinition can name. */
const isUsedByGoverned = ({ usedBy }: ClassKind): boolean =>
  usedBy.some((api) => includesResource(governedResources, api));
const isJobLabel = (kind: ClassKind): boolean => kind.ignoresUnownedUntilEnabled === true;

/** For each role: the kinds that its entries evaluate, and those for which they can deny or change a request. */
const COPIED_ROLES: Partial<Record<Role, Record<"evaluates" | "enforces", (kind: ClassKind) => boolean>>> = {
  updates: { evaluates: canChange, enforces: canChange },
  jobs: { evaluates: isUsedByGoverned, enforces: (kind) => kind === priority || isJobLabel(kind) },
  "job-labels": { evaluates: isUsedByGoverned, enforces: isJobLabel },
  templates: { evaluates: isUsedByGoverned, enforces: () => false },
};

/** Returns copies of the chart's entries of `stage` for `targets`. A copy fails closed only where it can deny. */
export async function copyChartEntries(
  { settings, entries }: ChartInput,
  stage: Stage,
  targets: readonly CopyTarget[],
): Promise<RouteEntry[]> {
  const key = settings.tenantLabel;
  const untenanted = targets
    .filter(({ terms }) => !terms.some((term) => term.key === key && requiresLabel(term)))
    .map((target) => ({ ...target, terms: target.terms.filter((term) => term.key !== key) }));

  const copyEntry = async ({ role, webhook: { matchConditions, ...webhook } }: ChartEntry): Promise<RouteEntry[]> => {
    const { evaluates, enforces } = COPIED_ROLES[role] ?? {};
    if (!evaluates || !enforces) return [];
    const isUsed = ({ rule }: Block): boolean =>
      stage === "validating" ? evaluates(rule.kind) : enforces(rule.kind) && [...rule.listDefaults()].length > 0;
    // The entry for templates skips a workload that an entry for jobs matches, so the latter enforces `denyTemplates`.
    const isDenying = (block: Block): boolean =>
      deniesTemplates(block) || (block.enforcement === "deny" && enforces(block.rule.kind));
    const { Fail = [], Ignore = [] } = Object.groupBy(untenanted, ({ blocks }) => {
      const used = blocks?.filter(isUsed);
      const canDeny = used?.some(isDenying) ?? true;
      return used?.length === 0 ? "unused" : canDeny && webhook.failurePolicy === "Fail" ? "Fail" : "Ignore";
    });
    const failClosed = await mergeTargets(Fail);
    const merged = failClosed[0]?.terms.length === 0 ? [] : await mergeTargets(Ignore);
    const failOpen = merged.length > MAX_FAIL_OPEN_COPIES ? [{ key: "", terms: findCommonTerms(merged) }] : merged;
    const createCopy = (label: string, target: KeyedTerms, overrides = {}): RouteEntry => ({
      webhook: {
        ...webhook,
        name: createEntryName(label, target.key, webhook),
        namespaceSelector: createNamespaceSelector(
          [...target.terms, { key, operator: "DoesNotExist" }],
          settings.excludedNamespaces,
        ),
        ...(matchConditions && { matchConditions: matchConditions.filter(({ name }) => name !== EXCLUSION_CONDITION) }),
        ...overrides,
      },
    });
    return [
      ...failClosed.map((target) => createCopy("selected", target)),
      ...failOpen.map((target) => createCopy("open-selected", target, FAIL_OPEN)),
    ];
  };
  return (await Array.fromAsync(entries, copyEntry)).flat();
}

async function mergeTargets(targets: readonly CopyTarget[]): Promise<KeyedTerms[]> {
  return targets.some(({ terms }) => terms.length === 0) ? [{ key: "", terms: [] }] : mergeSelectors(targets, () => "");
}
