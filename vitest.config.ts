import { join } from "node:path";
import { defineConfig } from "vitest/config";
import { SharedSandboxSequencer } from "./e2e/harness/sequencer.ts";

const cacheDirectory = join(import.meta.dirname, "node_modules/.cache");

const common = {
  tags: [{ name: "long", description: "Slow, redundant or soak tests, which only `npm run test:long` runs" }],
  // No test mocks a module, so a worker imports each module once.
  isolate: false,
};

const realServers = {
  ...common,
  // A control plane waits about half of the time, so two of them fill two cores.
  maxWorkers: 2,
  testTimeout: 120_000,
  hookTimeout: 180_000,
  // Every service and command that the tests start reuses the compiled bundle.
  env: { DENO_DIR: join(cacheDirectory, "deno"), NODE_COMPILE_CACHE: join(cacheDirectory, "node") },
};

export default defineConfig({
  test: {
    tags: common.tags,
    sequence: { sequencer: SharedSandboxSequencer },
    projects: [
      {
        test: {
          ...common,
          name: "unit",
          include: ["{packages,services}/*/src/**/*.test.ts"],
          testTimeout: 30_000,
          maxWorkers: "100%",
        },
      },
      {
        test: {
          ...realServers,
          name: "e2e",
          include: ["e2e/**/*.test.ts"],
          exclude: ["e2e/{cluster,peers}/**", "**/node_modules/**"],
          setupFiles: ["e2e/harness/setup.ts"],
          sequence: { groupOrder: 1 },
        },
      },
      {
        test: {
          ...realServers,
          name: "cluster",
          include: ["e2e/cluster/*.test.ts"],
          sequence: { groupOrder: 2 },
          // With several cases at once, uncached reads time out on an emulated node.
          maxConcurrency: 1,
        },
      },
      {
        test: {
          ...realServers,
          name: "peers",
          include: ["e2e/peers/*.test.ts"],
          sequence: { groupOrder: 3 },
          // Capsule and Kueue listen on fixed ports.
          maxWorkers: 1,
        },
      },
    ],
  },
});
