import { Command } from "commander";
import { addClusterFlags, createTenantLabelOption } from "../flags.ts";
import { createGroupByOption } from "./scan.ts";

const help = `
Read-only, and works before Classgate is installed. Every block and quota in the output has \`enforcement: warn\`.

Examples:
  classgate draft --group-by team > policies.yaml
  classgate draft --group-by team --tenants > tenants.yaml`;

export function createDraftCommand(): Command {
  const command = new Command("draft")
    .description("print policies, grants and a quota that allow every class in use")
    .addOption(createGroupByOption())
    .option("--tenants", "print a Tenant for each group instead of policies", false)
    .option("--no-quotas", "do not propose a ClassQuota from current usage")
    .addOption(createTenantLabelOption());
  return addClusterFlags(command)
    .addHelpText("after", help)
    .action(async (flags) => (await import("../draft/main.ts")).main(flags));
}
