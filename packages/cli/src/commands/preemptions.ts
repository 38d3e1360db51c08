import { Command } from "commander";
import { addClusterFlags, createOutputOption, parseNonEmpty } from "../flags.ts";
import { createGroupByOption } from "./scan.ts";

const help = `
Reads the audit stream if CLASSGATE_NATS_URL is set (see classgate events --help). Otherwise it reads the cluster's Events,
which works before Classgate is installed, and reaches back an hour.

Examples:
  classgate preemptions --group-by team    totals by pair of teams
  classgate preemptions -n shop-prod       each case that involves this namespace
  classgate preemptions --since 7d -o json`;

export function createPreemptionsCommand(): Command {
  const command = new Command("preemptions")
    .description("show who preempted whom")
    .option("-n, --namespace <NAME>", "list each case with this namespace on either side", parseNonEmpty)
    .option("--group <NAME>", "list each case with this group on either side", parseNonEmpty)
    .option("--since <TIME>", "only from this time on: a duration such as 12h, or a date", parseNonEmpty)
    .addOption(createGroupByOption())
    .addOption(createOutputOption("table", "json"));
  return addClusterFlags(command)
    .addHelpText("after", help)
    .action(async (flags) => (await import("../preemptions/main.ts")).showPreemptions(flags));
}
