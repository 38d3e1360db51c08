import { Command, Option } from "commander";
import { addClusterFlags, createOutputOption, createTenantLabelOption, parseNonEmpty } from "../flags.ts";

const help = `
Read-only, and works before Classgate is installed.
Exit codes: 0 no violations, 1 violations, 2 bad input or no access.

Examples:
  classgate scan --group-by team
  classgate scan --class platinum
  classgate scan --group-by team -o html > scan.html`;

export function createGroupByOption(): Option {
  const description =
    "the namespace label whose values are the groups (default: global.groupLabel, or the tenant label)";
  return new Option("--group-by <LABEL>", description).argParser(parseNonEmpty);
}

export function createScanCommand(): Command {
  const command = new Command("scan")
    .description("show class usage by group, and current violations")
    .addOption(createGroupByOption())
    .option("--class <NAME>", "show only classes of this name, and list the workloads that use them", parseNonEmpty)
    .option("-n, --namespace <NAME>", "scan only this namespace", parseNonEmpty)
    .option("--tenant <NAME>", "scan only this Tenant's namespaces", parseNonEmpty)
    .addOption(createOutputOption("text", "json", "html"))
    .addOption(createTenantLabelOption());
  return addClusterFlags(command)
    .addHelpText("after", help)
    .action(async (flags) => (await import("../scan/main.ts")).main(flags));
}
