import { Command } from "commander";
import { createOutputOption, createTenantLabelOption } from "../flags.ts";

const help = `
Exit codes: 0 every case passes, 1 a mismatch, 2 bad input, 3 cannot decide: a Tenant or class is unknown.

Examples:
  classgate test tests/
  classgate test tests/ -o junit > report.xml`;

export function createTestCommand(): Command {
  return new Command("test")
    .description("run ClassTest files, whose cases have expected results, offline")
    .argument("<path...>", "YAML or JSON files, directories, or - for standard input")
    .addOption(createOutputOption("text", "junit", "json", "yaml"))
    .addOption(createTenantLabelOption())
    .addHelpText("after", help)
    .action(async (paths, flags) => (await import("../test/main.ts")).main(paths, flags));
}
