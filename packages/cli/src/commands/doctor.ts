import { Command } from "commander";
import { addClusterFlags, createOutputOption, createTenantLabelOption, parseNonEmpty } from "../flags.ts";

const help = `
Read-only. Sends at most four dry runs.
Exit codes: 0 no errors, 1 errors, 2 no access, 3 a check could not run.

Examples:
  classgate doctor
  classgate doctor --context production -n oil-dev -o json`;

export function createDoctorCommand(): Command {
  const command = new Command("doctor")
    .description("check an installation, and suggest a fix for each problem")
    .option(
      "-n, --namespace <NAME>",
      "the namespace for the dry run that must be denied (default: the first that has a rule)",
      parseNonEmpty,
    )
    .addOption(createOutputOption("text", "json", "yaml"))
    .addOption(createTenantLabelOption());
  return addClusterFlags(command)
    .addHelpText("after", help)
    .action(async (flags) => (await import("../doctor/main.ts")).main(flags));
}
