import { createRequire } from "node:module";
import type { Environment } from "@classgate/config";

export const SERVICES = [
  "watcher",
  "policy-cache",
  "admission",
  "tenancy",
  "quota",
  "catalog",
  "audit",
  "certificates",
  "routes",
  "compact",
];

/**
 * Runs a service from its own CommonJS bundle, beside the entry point at `entryUrl`. Deno first parses every ES module
 * that it can reach with a parser of its own, which would double a pod's start-up time and keep 80 MiB.
 */
export function runBundledService(name: string, entryUrl: string): Promise<void> {
  const service: { main(env: Environment): Promise<void> } = createRequire(entryUrl)(`./services/${name}.cjs`);
  return service.main(process.env);
}
