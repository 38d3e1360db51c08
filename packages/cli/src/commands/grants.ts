import { Command } from "commander";
import { addClusterFlags, createOutputOption, createTenantLabelOption, parseNonEmpty } from "../flags.ts";

const help = `
Examples:
  classgate grants
  classgate grants -n shop -o json`;

export function createGrantsCommand(): Command {
  const command = new Command("grants")
    .description("list each ClassGrant, with its scope, expiry, author and the workloads that need it")
    .option("-n, --namespace <NAME>", "only the grants and workloads of this namespace (default: all)", parseNonEmpty)
    .addOption(createOutputOption("text", "json", "yaml"))
    .addOption(createTenantLabelOption());
  return addClusterFlags(command)
    .addHelpText("after", help)
    .action(async (flags) => (await import("../grants/list.ts")).main(flags));
}
