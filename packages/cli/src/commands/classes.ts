import { Command } from "commander";
import { addClusterFlags, createOutputOption, createTenantLabelOption, parseNonEmpty } from "../flags.ts";

const help = `
Requires RBAC permission to read the rules, or to create pods in the namespace.
Examples:
  classgate classes -n oil-production
  classgate classes -n oil-production -o json`;

export function createClassesCommand(): Command {
  const command = new Command("classes")
    .description("show which classes a namespace may use, why, and its defaults")
    .option("-n, --namespace <NAME>", "the namespace (default: the context's)", parseNonEmpty)
    .addOption(createOutputOption("text", "json", "yaml"))
    .addOption(createTenantLabelOption());
  return addClusterFlags(command)
    .addHelpText("after", help)
    .action(async (flags) => (await import("../classes/main.ts")).main(flags));
}
