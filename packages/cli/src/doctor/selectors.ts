// A term in a webhook's selector excludes requests. A term on a label that tenants can set bypasses every rule, and
// some platforms add such terms to every webhook.
import type { LabelRequirement, PolicyStore } from "@classgate/policy";
import { AKS_ENFORCER_ANNOTATION, findForeignTerms, isPlatformTerm, readChartInput } from "@classgate/routes";
import type { WebhookConfiguration } from "../cluster/webhooks.ts";
import { formatNames } from "../terminal/print.ts";
import { type Diagnosis, defaultToOk } from "./diagnosis.ts";

export function checkSelectors(configurations: readonly WebhookConfiguration[], policy: PolicyStore): Diagnosis[] {
  const check = "selectors";
  const unreadable: string[] = [];
  const foreignTerms = configurations.flatMap((configuration) => {
    try {
      return findForeignTerms(omitPlatformTerms(configuration, policy), readChartInput(configuration));
    } catch (error) {
      unreadable.push((error as Error).message);
      return [];
    }
  });
  const matchesByTerm = Map.groupBy(foreignTerms, ({ term }) => describeTerm(term));
  const diagnoses = Array.from(matchesByTerm, ([term, matches]): Diagnosis => {
    const names = [...new Set(matches.map(({ webhook }) => webhook))];
    return {
      check,
      status: "error",
      message: `Classgate did not write ${term} on ${formatNames(names)}. Requests that do not match that term are never evaluated.`,
      advice: `Classgate reverts changes to its entries while it runs. Stop the controller that edits the webhooks. AKS does, unless they have the annotation ${AKS_ENFORCER_ANNOTATION}: "true".`,
      names,
    };
  });
  const unannotated = configurations.filter(
    ({ metadata }) => metadata.annotations?.[AKS_ENFORCER_ANNOTATION] !== "true",
  );
  if (unannotated.length > 0) {
    const names = unannotated.map(({ kind, metadata }) => `${kind} ${metadata.name}`);
    diagnoses.push({
      check,
      status: "warning",
      message: `The annotation ${AKS_ENFORCER_ANNOTATION}: "true" is missing from ${formatNames(names)}, so AKS would let one namespace label disable the rules.`,
      advice: "Upgrade the Helm chart, which sets it.",
      names,
    });
  }
  for (const reason of new Set(unreadable))
    diagnoses.push({ check, status: "unknown", message: `The ${reason}.`, advice: "Apply the Helm chart again." });
  return defaultToOk(diagnoses, check, "The webhooks' selectors have no added term that exempts a tenant.");
}

/** A platform term that excludes a tenant's namespace is kept, so that it is reported. */
function omitPlatformTerms(configuration: WebhookConfiguration, policy: PolicyStore): WebhookConfiguration {
  const excluded = policy.excludedNamespaces;
  const hasTenant = (name: string): boolean =>
    !excluded.includes(name) && typeof policy.getNamespace(name)?.tenant === "string";
  const webhooks = (configuration.webhooks ?? []).map(({ namespaceSelector, ...webhook }) => {
    const matchExpressions = (namespaceSelector?.matchExpressions ?? []).filter(
      (term) => !isPlatformTerm(term, excluded) || term.values?.some(hasTenant),
    );
    return { ...webhook, namespaceSelector: { ...namespaceSelector, matchExpressions } };
  });
  return { ...configuration, webhooks };
}

function describeTerm({ key, operator, values }: LabelRequirement): string {
  return `the selector term "${key} ${operator}${values?.length ? ` [${formatNames(values)}]` : ""}"`;
}
