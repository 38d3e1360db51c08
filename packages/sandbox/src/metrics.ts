export interface Sample {
  name: string;
  labels: Record<string, string>;
  value: number;
}

/** One scrape in Prometheus's text format. */
export class Metrics {
  readonly text: string;
  readonly samples: readonly Sample[];

  constructor(text: string) {
    this.text = text;
    this.samples = [...text.matchAll(/^([\w:]+)(?:\{(.*)\})? (\S+)/gm)].map(([, name = "", labels = "", value]) => ({
      name,
      labels: Object.fromEntries(
        [...labels.matchAll(/(\w+)="((?:[^"\\]|\\.)*)"/g)].map(([, key, item]) => [key, item]),
      ),
      value: Number(value),
    }));
  }

  /**
   * The sum of the samples with `name` and `labels`, which is 0 for a series that has not been written yet.
   * Throws for an unknown metric or label name, so that a misspelt or renamed one cannot satisfy an assertion.
   */
  getValue(name: string, labels: Record<string, string> = {}): number {
    const samples = this.samples.filter((sample) => sample.name === name);
    if (samples.length === 0) {
      if (this.#listDeclaredNames().includes(name)) return 0;
      throw new Error(`The scrape has no metric "${name}".`);
    }
    const unknownLabel = Object.keys(labels).find((key) => !samples.some((sample) => key in sample.labels));
    if (unknownLabel !== undefined) throw new Error(`The metric "${name}" has no label "${unknownLabel}".`);
    return samples
      .filter((sample) => Object.entries(labels).every(([key, value]) => sample.labels[key] === value))
      .reduce((sum, sample) => sum + sample.value, 0);
  }

  /** The sample names that the `# TYPE` lines declare. */
  #listDeclaredNames(): string[] {
    return [...this.text.matchAll(/^# TYPE (\S+) (\w+)/gm)].flatMap(([, name = "", type]) =>
      type === "histogram" ? [`${name}_bucket`, `${name}_sum`, `${name}_count`] : name,
    );
  }
}
