import { expect, test } from "vitest";
import type { InformerFactory } from "./cluster/informer-factory.ts";
import { WatchSource } from "./watch-source.ts";

/** Returns a source whose first `maxFailureCount` uncached reads fail. */
async function createFailingSource(maxFailureCount: number): Promise<WatchSource> {
  let failureCount = 0;
  const read = async (): Promise<void> => {
    if (failureCount++ < maxFailureCount) throw new Error("429");
  };
  const startInformer = () => ({ cluster: { synced: Promise.resolve() }, read });
  const source = new WatchSource(startInformer as unknown as InformerFactory, {}, new AbortController().signal);
  await source.synced;
  return source;
}

test("a refresh retries after a failure of the API server", async () => {
  await expect((await createFailingSource(2)).refresh({ namespace: "oil" }, 20_000)).resolves.toBeUndefined();
});

test("a refresh that keeps failing rejects with the last error at its deadline", async () => {
  await expect(
    (await createFailingSource(Number.POSITIVE_INFINITY)).refresh({ namespace: "oil" }, 300),
  ).rejects.toThrow("429");
});
