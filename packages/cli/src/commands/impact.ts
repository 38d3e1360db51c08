import { Command } from "commander";
import {
  addClusterFlags,
  createOutputOption,
  createTenantLabelOption,
  parseNonEmpty,
  parseRepeated,
} from "../flags.ts";

const help = `
Read-only. Exit codes: 0 no new denial, missing class or exceeded quota, 1 at least one, 2 bad input or no access.

Examples:
  classgate impact -f tenants/oil.yaml
  classgate impact -f tenants/ -o json
  classgate impact -f policies/ --prune --strict
  classgate impact --delete priorityclass/gold
  classgate impact --at 2027-03-01
  kustomize build tenants/ | classgate impact -f - -n oil-production`;

export function createImpactCommand(): Command {
  const command = new Command("impact")
    .description("show how a policy change would affect the objects in the cluster")
    .option(
      "-f, --filename <PATH>",
      "proposed rules, namespaces and classes: a file, a directory or - (repeatable)",
      parseRepeated,
    )
    .option(
      "--delete <KIND/NAME>",
      "a class, ClassPolicy, ClassGrant, ClassQuota or Tenant to delete (repeatable)",
      parseRepeated,
    )
    .option("--prune", "delete each ClassPolicy, ClassGrant and ClassQuota that is in no file", false)
    .option("--at <TIME>", "evaluate grant expiry at this time: a date, or a duration such as 7d", parseNonEmpty)
    .option("-n, --namespace <NAME>", "evaluate only this namespace (default: all affected namespaces)", parseNonEmpty)
    .addOption(createOutputOption("text", "json", "yaml"))
    .option(
      "--strict",
      "also exit 1 if anything becomes allowed, and on violations that are old or not enforced",
      false,
    )
    .addOption(createTenantLabelOption());
  return addClusterFlags(command)
    .addHelpText("after", help)
    .action(async (flags) => (await import("../impact/main.ts")).main(flags));
}
