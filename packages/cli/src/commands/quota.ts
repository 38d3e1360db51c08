import { Command, Option } from "commander";
import { addClusterFlags, createOutputOption, createTenantLabelOption, parseNonEmpty } from "../flags.ts";

const help = `
Requires RBAC permission to list ClassQuotas, ClassQuotaLedgers and namespaces.
With -n, permission to create pods in that namespace is enough.
Exits with 1 if a listed quota is invalid, and with 3 if a listed group has not been counted.

Examples:
  classgate quota
  classgate quota per-team --group shop
  classgate quota -n shop-prod -o json`;

export function createQuotaCommand(): Command {
  const command = new Command("quota")
    .description("show each group's usage against the limits of its ClassQuotas, the fullest first")
    .argument("[name]", "only this ClassQuota", parseNonEmpty)
    .option("-n, --namespace <NAME>", "only the groups that this namespace counts in", parseNonEmpty)
    .addOption(
      new Option("--group <VALUE>", "only the groups with this value of groupBy")
        .argParser(parseNonEmpty)
        .conflicts("namespace"),
    )
    .addOption(createOutputOption("text", "json", "yaml"))
    .addOption(createTenantLabelOption());
  return addClusterFlags(command)
    .addHelpText("after", help)
    .action(async (name, flags) => (await import("../quota/main.ts")).main(name, flags));
}
