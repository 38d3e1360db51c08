import { Command } from "commander";
import {
  addClusterFlags,
  createOutputOption,
  createTenantLabelOption,
  parseNonEmpty,
  parseRepeated,
} from "../flags.ts";

const help = `
Read-only. Exit codes: 0 allowed or warned, 1 denied, 2 bad input or no access, 3 cannot decide.

Examples:
  classgate explain deployment/web -n oil-production
  classgate explain -f pod.yaml -n oil-production
  classgate explain -f pod.yaml --policy oil.yaml -o json`;

export function createExplainCommand(): Command {
  const command = new Command("explain")
    .description("show where an object's classes come from, and what each rule, grant and quota does with them")
    .argument("[KIND/NAME]", "an object in the cluster")
    .option("-f, --filename <PATH>", "manifests instead: a file, a directory or - (repeatable)", parseRepeated)
    .option("--policy <PATH>", "with -f, read the policy from files instead of the cluster (repeatable)", parseRepeated)
    .option("-n, --namespace <NAME>", "the namespace (default: the context's)", parseNonEmpty)
    .addOption(createOutputOption("text", "json", "yaml"))
    .addOption(createTenantLabelOption());
  return addClusterFlags(command)
    .addHelpText("after", help)
    .action(async (target, flags) => (await import("../explain/main.ts")).main(target, flags));
}
