/** Consecutive messages of one subject. Within a run, all count as equally large. */
interface Run {
  count: number;
  bytes: number;
}

/** Bounds the memory: a full stream has this many runs, and one more for each subject. */
const MAX_RUNS = 16_384;

/** Tracks the bytes stored per subject. NATS reports only message counts, and a few large messages can fill the stream. */
export class SubjectSizes {
  /** Oldest first. */
  readonly #runs = new Map<string, Run[]>();
  readonly #runBytes: number;
  /** The total size of all tracked messages. */
  bytes = 0;

  constructor(capacity: number) {
    this.#runBytes = capacity / MAX_RUNS;
  }

  add(subject: string, bytes: number): void {
    const runs = this.#runs.get(subject) ?? [];
    this.#runs.set(subject, runs);
    const last = runs.at(-1);
    if (last && last.bytes < this.#runBytes) {
      last.count++;
      last.bytes += bytes;
    } else runs.push({ count: 1, bytes });
    this.bytes += bytes;
  }

  /** Keeps only the newest `counts[subject]` messages of each subject. Returns their bytes by subject. */
  retain(counts: Readonly<Record<string, number>>): Map<string, number> {
    const storedBytesBySubject = new Map<string, number>();
    this.bytes = 0;
    for (const [subject, runs] of this.#runs) {
      const retained = takeRuns(runs.toReversed(), "count", counts[subject] ?? 0).reverse();
      if (retained.length === 0) {
        this.#runs.delete(subject);
        continue;
      }
      const bytes = sumRuns(retained, "bytes");
      this.#runs.set(subject, retained);
      storedBytesBySubject.set(subject, bytes);
      this.bytes += bytes;
    }
    return storedBytesBySubject;
  }

  /** Returns how many of the oldest messages of `subject` add up to `bytes`. */
  countOldest(subject: string, bytes: number): number {
    return Math.ceil(sumRuns(takeRuns(this.#runs.get(subject) ?? [], "bytes", bytes), "count"));
  }
}

/** Returns the first `runs` up to `amount` of `unit`. The last run may be partial. */
function takeRuns(runs: readonly Run[], unit: keyof Run, amount: number): Run[] {
  const taken: Run[] = [];
  let remaining = amount;
  for (const run of runs) {
    if (remaining <= 0) break;
    const prorate = (value: number): number => (value * remaining) / run[unit];
    taken.push(remaining >= run[unit] ? run : { count: prorate(run.count), bytes: prorate(run.bytes) });
    remaining -= run[unit];
  }
  return taken;
}

function sumRuns(runs: readonly Run[], unit: keyof Run): number {
  return runs.reduce((total, run) => total + run[unit], 0);
}
