import { type Command, InvalidArgumentError, Option } from "commander";

export interface ClusterFlags {
  kubeconfig?: string;
  context?: string;
}

/** Adds kubectl's flags for choosing a cluster. */
export function addClusterFlags(command: Command): Command {
  return command
    .option("--kubeconfig <FILE>", "the kubeconfig to use (default: $KUBECONFIG, then ~/.kube/config)", parseNonEmpty)
    .option("--context <NAME>", "the kubeconfig's context to use (default: the current one)", parseNonEmpty);
}

/** Returns the `-o` option. The first format is the default. */
export function createOutputOption(...formats: [string, ...string[]]): Option {
  return new Option("-o, --output <FORMAT>", "the output format").choices(formats).default(formats[0]);
}

/** Returns `previous` with `value` appended, for a flag that may be repeated. */
export function parseRepeated(value: string, previous: readonly string[] = []): string[] {
  return [...previous, parseNonEmpty(value)];
}

/** An empty value is usually an unset shell variable, and must not fall back to the default. */
export function parseNonEmpty(value: string): string {
  if (value === "") throw new InvalidArgumentError("It must not be empty.");
  return value;
}

export interface InstallationFlags {
  tenantLabel?: string;
}

export function createTenantLabelOption(): Option {
  const description = "the label that names a namespace's Tenant (default: the installation's)";
  return new Option("--tenant-label <KEY>", description).argParser(parseNonEmpty);
}
