import { createProgram } from "@classgate/cli";
import { formatCode, formatMarkdownTable } from "./markdown.ts";

const HELP_WIDTH = 120;

const INTRODUCTION = `This page has the \`--help\` text of every command. [The command line](../cli.md) explains how to install it, and how
to read each command's output.`;

/** Returns the Markdown sections of the command reference. Commands that only the chart's hooks run are omitted. */
export function formatCommandSections(): string[] {
  const program = createProgram("classgate", import.meta.url);
  const commands = program.commands.filter((command) =>
    program.createHelp().visibleCommands(program).includes(command),
  );
  const rows = commands.map((command) => [
    `[${formatCode(command.name())}](#classgate-${command.name()})`,
    command.description(),
  ]);
  const sections = commands.flatMap((command) => {
    // Unlike `helpInformation`, `outputHelp` includes the examples that `addHelpText` adds.
    let help = "";
    command.configureOutput({
      writeOut: (text) => {
        help += text;
      },
      getOutHelpWidth: () => HELP_WIDTH,
      getOutHasColors: () => false,
    });
    command.outputHelp();
    return [`## classgate ${command.name()}`, `\`\`\`text\n${help.trimEnd()}\n\`\`\``];
  });
  return ["# Command reference", INTRODUCTION, formatMarkdownTable(["Command", "Purpose"], rows), ...sections];
}
