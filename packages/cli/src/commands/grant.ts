import { Command, Option } from "commander";
import { addClusterFlags, createOutputOption, parseNonEmpty, parseRepeated } from "../flags.ts";

/** The table of kinds is not loaded until a command runs, so a test compares this list with it. */
const CLASS_KINDS = [
  "PriorityClass",
  "RuntimeClass",
  "StorageClass",
  "VolumeAttributesClass",
  "IngressClass",
  "GatewayClass",
  "LoadBalancerClass",
  "DeviceClass",
  "WorkloadPriorityClass",
];

const help = `
Flags that name namespaces, Tenants, labels, service accounts or classes may be repeated.

Examples:
  classgate grant launch -n shop --priority-class gold --for 14d --reason "Spring launch"
  classgate grant storefront --namespace-label team=shop --custom-class cluster-issuers=public-ca \\
    --permanent --reason Storefront --dry-run -o yaml`;

export function createGrantCommand(): Command {
  const command = new Command("grant")
    .description("create a ClassGrant, which allows classes that the rules deny")
    .argument("<name>", "the name of the ClassGrant")
    .option("-n, --namespace <NAME>", "a namespace in which it applies", parseRepeated)
    .option("--tenant <NAME>", "a Tenant in whose namespaces it applies", parseRepeated)
    .option("--namespace-label <KEY=VALUE>", "a label that its namespaces must have", parseRepeated)
    .option("--service-account <NAME>", "apply only to pods that run as this account", parseRepeated);
  for (const kind of CLASS_KINDS)
    command.option(`-${kind.replace(/[A-Z]/g, "-$&").toLowerCase()} <NAME>`, `the ${kind} to allow`, parseRepeated);
  command
    .option("--custom-class <DEFINITION=NAME>", "a class of a ClassDefinition to allow", parseRepeated)
    .addOption(
      new Option("--for <DURATION>", "expire after this long, such as 14d").argParser(parseNonEmpty).conflicts("until"),
    )
    .option("--until <TIME>", "expire at this date or time, such as 2027-03-01", parseNonEmpty)
    .addOption(new Option("--permanent", "never expire").conflicts(["for", "until"]))
    .requiredOption("--reason <TEXT>", "why it is granted", parseNonEmpty)
    .option("--dry-run", "validate and print the object, without a cluster", false)
    .addOption(createOutputOption("text", "json", "yaml"));
  return addClusterFlags(command)
    .addHelpText("after", help)
    .action(async (name, flags) => (await import("../grants/create.ts")).main(name, flags));
}
