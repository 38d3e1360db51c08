export const getQuantile = (values: readonly number[], q: number) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * q))];

export const getMedian = (values: readonly number[]) => getQuantile(values, 0.5);

const formatNumber = (value: number) =>
  value.toLocaleString("en-US", value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });

/** Formats `values` as "median (min–max)". */
export const formatSpread = (values: readonly number[]) =>
  `${formatNumber(getMedian(values))} (${formatNumber(Math.min(...values))}–${formatNumber(Math.max(...values))})`;

/** Divides each of `values` by the same round of `base`, which cancels most of the machine's drift. */
export const getRatios = (values: readonly number[], base: readonly number[]) =>
  values.map((value, i) => value / base[i]);

/** Prints a Markdown table, for docs/performance.md. */
export function printTable(title: string, header: string[], rows: string[][]) {
  const [first, ...rest] = [header, ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(["", title, "", first, `|${"---|".repeat(header.length)}`, ...rest].join("\n"));
}

/** Measures each subject in turn, `rounds` times, after one warm-up round. */
export async function measureInterleaved<T, R>(
  subjects: readonly T[],
  rounds: number,
  measure: (subject: T) => Promise<R>,
) {
  const results = new Map(subjects.map((subject) => [subject, [] as R[]]));
  for (let round = -1; round < rounds; round++) {
    for (const subject of round % 2 ? subjects.toReversed() : subjects) {
      const result = await measure(subject);
      if (round >= 0) results.get(subject).push(result);
    }
  }
  return results;
}

/** Returns the duration of `work` in milliseconds. */
export async function measureMs(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
