import { Command } from "commander";
import { createOutputOption, createTenantLabelOption, parseNonEmpty, parseRepeated } from "../flags.ts";

const help = `
Exit codes:
  0  everything passes          2  bad input or usage
  1  violations                 3  cannot decide: a Tenant, namespace or class is unknown

Examples:
  classgate check deploy/ --policy oil.yaml
  classgate check tenants.yaml namespaces.yaml classes.yaml app.yaml
  helm template shop ./chart | classgate check - -n oil-production --policy oil.yaml
  classgate check deploy/ --policy oil.yaml -o sarif > classgate.sarif`;

export function createCheckCommand(): Command {
  return new Command("check")
    .description("evaluate manifests offline, as the webhook would")
    .argument("<path...>", "YAML or JSON files, directories, or - for standard input")
    .option("--policy <PATH>", "rules, namespaces and classes, as `export` writes them (repeatable)", parseRepeated)
    .option("-n, --namespace <NAME>", "the namespace of objects without metadata.namespace", parseNonEmpty)
    .addOption(createOutputOption("text", "json", "yaml", "sarif"))
    .option("--strict", "exit 1 on warnings too, and if no object was checked", false)
    .addOption(createTenantLabelOption())
    .option("--beside-capsule", "accept the Tenant fields that only Capsule enforces")
    .addHelpText("after", help)
    .action(async (paths, flags) => (await import("../check/main.ts")).main(paths, flags));
}
