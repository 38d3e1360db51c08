import { splitSubject } from "@classgate/audit-events";
import { computeFairShare } from "@classgate/audit-publisher";

type SubjectBytes = readonly (readonly [subject: string, bytes: number])[];

/**
 * Returns the bytes to evict from each subject, grouped by event owner, so that the remainder fits in `availableBytes`.
 * Every owner may keep an equal share, so an owner below that share loses nothing. The same applies to an owner's
 * subjects, except that baselines are evicted last, because an incomplete baseline is unusable.
 */
export function planEviction(
  storedBytesBySubject: ReadonlyMap<string, number>,
  availableBytes: number,
): Map<string, SubjectBytes> {
  const owners = Map.groupBy(storedBytesBySubject, ([subject]) => splitSubject(subject).holder);
  const share = computeFairShare([...owners.values()].map(sumBytes), availableBytes);
  const plan = new Map<string, SubjectBytes>();
  for (const [owner, subjects] of owners) {
    if (sumBytes(subjects) <= share) continue;
    const baselines = subjects.filter(([subject]) => splitSubject(subject).detail.startsWith("baseline"));
    const others = subjects.filter((entry) => !baselines.includes(entry));
    plan.set(owner, [
      ...computeExcess(others, Math.max(0, share - sumBytes(baselines))),
      ...computeExcess(baselines, share),
    ]);
  }
  return plan;
}

function computeExcess(subjects: SubjectBytes, availableBytes: number): SubjectBytes {
  const amounts = subjects.map(([, bytes]) => bytes);
  const share = computeFairShare(amounts, availableBytes);
  return subjects.flatMap(([subject, bytes]) => (bytes > share ? [[subject, bytes - share] as const] : []));
}

function sumBytes(subjects: SubjectBytes): number {
  return subjects.reduce((sum, [, bytes]) => sum + bytes, 0);
}
