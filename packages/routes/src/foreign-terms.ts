// Finds selector terms that neither the chart nor the controller wrote. Each one exempts objects or namespaces.
import { computeDigest, type LabelRequirement, toTerms } from "@classgate/policy";
import type { ChartInput } from "./chart-input.ts";
import type { Configuration, Webhook } from "./webhook.ts";

/** On the chart's configuration: a digest of each selector term that the controller wrote. */
const TERMS_ANNOTATION = "classgate.dev/terms";

export interface ForeignTerm {
  readonly webhook: string;
  readonly term: LabelRequirement;
}

/** Returns the annotation that records the selector terms of `webhooks`. */
export function createTermsAnnotation(webhooks: readonly Webhook[]): Record<string, string> {
  return { [TERMS_ANNOTATION]: [...new Set(webhooks.flatMap(listTerms).map(digestTerm))].sort().join(" ") };
}

export function findForeignTerms({ metadata, webhooks = [] }: Configuration, chart: ChartInput): ForeignTerm[] {
  const chartTerms = chart.entries.flatMap(({ webhook }) => listTerms(webhook));
  const known = new Set([
    ...(metadata.annotations?.[TERMS_ANNOTATION]?.split(" ") ?? []),
    ...chartTerms.map(digestTerm),
  ]);
  return webhooks.flatMap((webhook) =>
    listTerms(webhook).flatMap((term) => (known.has(digestTerm(term)) ? [] : { webhook: webhook.name, term })),
  );
}

function listTerms({ namespaceSelector, objectSelector }: Webhook): LabelRequirement[] {
  return [...toTerms(namespaceSelector), ...toTerms(objectSelector)];
}

function digestTerm({ key, operator, values = [] }: LabelRequirement): string {
  return computeDigest([key, operator, values]);
}
