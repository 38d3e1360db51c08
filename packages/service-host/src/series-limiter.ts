/** The label value of everything beyond the limit. No Kubernetes name or label value contains parentheses. */
const OVERFLOW_VALUE = "(others)";

/** Bounds the number of series of a metric whose label values come from users. */
export class SeriesLimiter {
  readonly #maxSeries: number;
  readonly #seriesKeys = new Set<string>();

  constructor(maxSeries: number) {
    this.#maxSeries = maxSeries;
  }

  /** Returns `labels` if they are among the first `maxSeries` distinct sets, and otherwise the overflow series' labels. */
  limitLabels<Name extends string>(labels: Record<Name, string>): Record<Name, string> {
    const key = JSON.stringify(labels);
    if (this.#seriesKeys.size < this.#maxSeries) this.#seriesKeys.add(key);
    if (this.#seriesKeys.has(key)) return labels;
    return Object.fromEntries(Object.keys(labels).map((name) => [name, OVERFLOW_VALUE])) as Record<Name, string>;
  }
}
