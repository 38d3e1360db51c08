import type { Preemption } from "@classgate/audit-events";
import { SeriesLimiter } from "@classgate/service-host";
import { Counter, type Registry } from "prom-client";

/** Pairs of groups beyond the first this many are counted together. */
const MAX_PAIR_SERIES = 500;
const SCOPES = ["across_groups", "within_group", "system", "unknown", "unverified"] as const;

/** Returns the `scope` label of a preemption. A namespace without the group label is a group of its own. */
export function getPreemptionScope(
  { verified, reporter, victim, preemptor }: Preemption,
  excludedNamespaces: readonly string[],
): (typeof SCOPES)[number] {
  if (!verified) return "unverified";
  if (preemptor === null) return reporter === "kubelet" ? "system" : "unknown";
  if (preemptor.namespace === victim.namespace) return "within_group";
  if (excludedNamespaces.includes(preemptor.namespace)) return "system";
  return victim.group !== null && victim.group === preemptor.group ? "within_group" : "across_groups";
}

/** Returns the preemptor's group, null if it has none, or a placeholder if there is no known preemptor. */
export function getPreemptorGroup({ reporter, preemptor }: Preemption): string | null {
  if (preemptor) return preemptor.group;
  return reporter === "kubelet" ? "(kubelet)" : "(unknown)";
}

export class PreemptionMetrics {
  readonly #byScope: Counter<"scope">;
  readonly #byPair: Counter<"preemptor_group" | "victim_group">;
  readonly #pairSeries = new SeriesLimiter(MAX_PAIR_SERIES);
  readonly #excludedNamespaces: readonly string[];

  constructor(registry: Registry, excludedNamespaces: readonly string[]) {
    this.#excludedNamespaces = excludedNamespaces;
    this.#byScope = new Counter({
      name: "classgate_preemptions_total",
      help: "Victims of preemption, by how the preemptor relates to them.",
      labelNames: ["scope"],
      registers: [registry],
    });
    this.#byPair = new Counter({
      name: "classgate_group_preemptions_total",
      help: "Victims of verified preemptions, by pair of groups.",
      labelNames: ["preemptor_group", "victim_group"],
      registers: [registry],
    });
    // Prometheus sees no increase in the first sample of a series.
    for (const scope of SCOPES) this.#byScope.inc({ scope }, 0);
    this.#byPair.inc({ preemptor_group: "(none)", victim_group: "(none)" }, 0);
  }

  recordPreemption(data: Preemption): void {
    this.#byScope.inc({ scope: getPreemptionScope(data, this.#excludedNamespaces) });
    if (!data.verified) return;
    const labels = {
      preemptor_group: getPreemptorGroup(data) ?? "(none)",
      victim_group: data.victim.group ?? "(none)",
    };
    this.#byPair.inc(this.#pairSeries.limitLabels(labels));
  }
}
