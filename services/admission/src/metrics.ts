import type { AdmissionResult } from "@classgate/policy";
import { SeriesLimiter } from "@classgate/service-host";
import { Counter, Histogram, type Registry } from "prom-client";
import type { AdmissionResponse } from "./review.ts";

/** Pairs of tenant and group beyond the first this many with a denial are counted together. */
const MAX_DENIAL_SERIES = 500;

export class AdmissionMetrics {
  readonly #reviews: Counter<"webhook" | "result">;
  readonly #duration: Histogram<"webhook">;
  readonly #decisions: Counter<"kind" | "outcome">;
  readonly #denials: Counter<"tenant" | "group">;
  readonly #refreshes: Counter<"result">;
  readonly #denialSeries = new SeriesLimiter(MAX_DENIAL_SERIES);

  constructor(registry: Registry) {
    const createCounter = <L extends string>(name: string, help: string, ...labelNames: L[]): Counter<L> =>
      new Counter({ name, help, labelNames, registers: [registry] });
    this.#reviews = createCounter("classgate_reviews_total", "Admission responses sent.", "webhook", "result");
    this.#decisions = createCounter(
      "classgate_decisions_total",
      "Decisions on classes, excluding dry runs.",
      "kind",
      "outcome",
    );
    this.#denials = createCounter(
      "classgate_refusals_total",
      "Denied objects, by tenant and group.",
      "tenant",
      "group",
    );
    this.#refreshes = createCounter(
      "classgate_confirmations_total",
      "Uncached reads that reviews waited for.",
      "result",
    );
    this.#duration = new Histogram({
      name: "classgate_review_duration_seconds",
      help: "Time from the last byte of a review to its encoded response.",
      labelNames: ["webhook"],
      buckets: [0.0001, 0.00025, 0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 5],
      registers: [registry],
    });
    for (const result of ["confirmed", "unanswered"]) this.#refreshes.inc({ result }, 0);
    for (const webhook of ["mutate", "validate"]) {
      for (const result of ["allowed", "refused", "unavailable", "error"]) this.#reviews.inc({ webhook, result }, 0);
    }
  }

  recordResponse(webhook: string, { status }: AdmissionResponse, durationMs: number): void {
    const result = !status ? "allowed" : status.code < 500 ? "refused" : status.code === 503 ? "unavailable" : "error";
    this.#reviews.inc({ webhook, result });
    this.#duration.observe({ webhook }, durationMs / 1000);
  }

  recordMalformedRequest(): void {
    this.#reviews.inc({ webhook: "none", result: "malformed" });
  }

  recordRefresh(succeeded: boolean): void {
    this.#refreshes.inc({ result: succeeded ? "confirmed" : "unanswered" });
  }

  recordFindings({ findings, denial, tenant }: AdmissionResult, group: string | undefined): void {
    for (const { classKind, outcome } of findings) this.#decisions.inc({ kind: classKind ?? "none", outcome });
    if (denial === undefined) return;
    this.#denials.inc(this.#denialSeries.limitLabels({ tenant: tenant?.name ?? "", group: group ?? "(none)" }));
  }
}
