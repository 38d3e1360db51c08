import { Command, Option } from "commander";
import { addClusterFlags, createOutputOption, createTenantLabelOption, parseRepeated } from "../flags.ts";

const help = `
Examples:
  classgate export --tenant oil > oil.yaml
  classgate export -n shop-dev -n shop-prod > shop.yaml
  classgate export --all > policy.yaml
  classgate check deploy/ --policy oil.yaml`;

export function createExportCommand(): Command {
  const command = new Command("export")
    .description("write the policy as a snapshot for `check --policy`")
    .option("--tenant <NAME>", "the policy for this Tenant's namespaces (repeatable)", parseRepeated)
    .option("-n, --namespace <NAME>", "the policy for this namespace (repeatable)", parseRepeated)
    .addOption(new Option("--all", "the whole policy").conflicts(["tenant", "namespace"]))
    .addOption(createOutputOption("yaml", "json"))
    .addOption(createTenantLabelOption());
  return addClusterFlags(command)
    .addHelpText("after", help)
    .action(async (flags) => (await import("../export/main.ts")).main(flags));
}
