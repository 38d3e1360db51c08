// The test files of one directory can share a sandbox. It starts once in each worker that runs one of them.
import { dirname } from "node:path";
import { afterAll, afterEach, beforeAll, expect } from "vitest";

interface SharedResource {
  stop(): Promise<void>;
}

const resources = new Map<string, SharedResource>();
let currentDirectory = "";

async function stopResources(): Promise<void> {
  await Promise.all(resources.values().map((resource) => resource.stop()));
  resources.clear();
}

/** Stops the shared sandboxes if the current test file is in another directory than the previous one. */
export async function stopSandboxesOfPreviousDirectory(): Promise<void> {
  const directory = dirname(expect.getState().testPath);
  if (directory !== currentDirectory) await stopResources();
  currentDirectory = directory;
}

/**
 * Returns a getter for the result of `start`, which is cached under `key`. Each test must restore the processes and
 * settings that it changes. A failed test may not have, so the cache is cleared after its suite.
 */
export function useSharedSandbox<T extends SharedResource>(key: string, start: () => Promise<T>): () => T {
  let hasFailure = false;
  beforeAll(async () => {
    if (!resources.has(key)) resources.set(key, await start());
  });
  afterEach(({ task }) => {
    hasFailure ||= task.result?.state === "fail";
  });
  afterAll(async () => {
    if (hasFailure) await stopResources();
  });
  return () => resources.get(key) as T;
}
