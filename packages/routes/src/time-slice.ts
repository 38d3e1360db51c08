import { setImmediate } from "node:timers/promises";

/** Under `compact` the planner shares the event loop with admission, which waits for at most one slice. */
const SLICE_MS = 2;

/** Yields to the event loop if the current time slice has ended. */
export type Yield = () => Promise<void> | undefined;

export function createYield(): Yield {
  let deadline = performance.now() + SLICE_MS;
  const startNextSlice = async (): Promise<void> => {
    await setImmediate();
    deadline = performance.now() + SLICE_MS;
  };
  return () => (performance.now() < deadline ? undefined : startNextSlice());
}
