import { type Sandbox, type SandboxOptions, startSandbox } from "@classgate/sandbox";

export const runtimes = ["deno", "node"] as const;

/** The services that a decision needs. */
export const pipeline = ["watcher", "policy-cache", "admission"] as const;

/** A sandbox with only the pipeline and no controller manager, unless the options say otherwise. */
export function startTestSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  return startSandbox({ services: pipeline, controllers: false, progress: () => {}, ...options });
}
