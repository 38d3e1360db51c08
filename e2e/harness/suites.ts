import { describe } from "vitest";
import { type Runtime, runtimes } from "./mod.ts";

/** Defines a suite for each runtime. The image runs Deno, so the suite for Node is tagged `long`. */
export function describeEachRuntime(title: string, defineTests: (runtime: Runtime) => void): void {
  for (const runtime of runtimes) {
    describe(`${title} on ${runtime}`, { tags: runtime === "node" ? ["long"] : [] }, () => defineTests(runtime));
  }
}
