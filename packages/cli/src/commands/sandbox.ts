import { Command, InvalidArgumentError, Option } from "commander";
import { parseNonEmpty, parseRepeated } from "../flags.ts";

const MAX_REPLICAS = 16;

const examples = `
Examples:
  classgate sandbox                                    see a pod defaulted and one denied, then try kubectl
  classgate sandbox --preset compact --preset observe  test an installation
  classgate sandbox --dir /tmp/cg --empty --replicas 2 for a script, which waits for /tmp/cg/sandbox.json`;

export function createSandboxCommand(): Command {
  return new Command("sandbox")
    .description("run a temporary Kubernetes control plane with Classgate, on loopback")
    .option("--dir <DIR>", "the directory for its files and logs (default: a temporary directory)")
    .option("--empty", "create no example Tenants and classes", false)
    .option("--replicas <N>", "the number of admission replicas", parseReplicas, 1)
    .option("--preset <NAME>", "a preset of the chart, such as compact or observe; may be repeated", parseRepeated)
    .option("--set <KEY=VALUE>", "a chart value, as for helm --set; may be repeated", parseRepeated)
    .option("--kubernetes <VERSION>", "the version of Kubernetes to run, such as 1.30 or 1.33.4", parseNonEmpty)
    .addOption(
      new Option("--runtime <NAME>", "the JavaScript runtime of the services")
        .choices(["deno", "node"])
        .default("deno"),
    )
    .addHelpText("after", examples)
    .action(async ({ preset: presets = [], set = [], ...options }) => {
      const abortController = new AbortController();
      for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => abortController.abort());
      const { runSandbox } = await import("@classgate/sandbox");
      try {
        await runSandbox({
          ...options,
          presets,
          set,
          signal: abortController.signal,
          progress: console.error,
          print: console.log,
        });
      } catch (error) {
        if (!abortController.signal.aborted) throw error;
      }
    });
}

function parseReplicas(text: string): number {
  const count = Number(text);
  if (!/^\d+$/.test(text) || count < 1 || count > MAX_REPLICAS) {
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${MAX_REPLICAS}.`);
  }
  return count;
}
