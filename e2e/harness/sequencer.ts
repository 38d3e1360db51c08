import { BaseSequencer, type TestSpecification } from "vitest/node";

// Each directory whose files share a sandbox follows a file that takes about as long. While one worker runs that file,
// the other runs the whole directory, and so starts its sandbox only once. The order affects only the duration.
const FIRST_PATHS = [
  ["conformance/cases.test.ts", "tenancy/"],
  ["faults/guarantees.test.ts", "audit/"],
  ["routes/routes.test.ts", "quota/"],
  ["faults/bad-input.test.ts", "definitions/"],
].flat();

function getRank({ moduleId }: TestSpecification): number {
  const index = FIRST_PATHS.findIndex((path) => moduleId.includes(`/e2e/${path}`));
  return index === -1 ? FIRST_PATHS.length : index;
}

export class SharedSandboxSequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const groups = Map.groupBy(await super.sort(files), getRank);
    // A directory's longest file comes last, so a worker that becomes free meanwhile finds none of its files queued.
    const first = FIRST_PATHS.flatMap((_, rank) => groups.get(rank)?.toReversed() ?? []);
    return [...first, ...(groups.get(FIRST_PATHS.length) ?? [])];
  }
}
