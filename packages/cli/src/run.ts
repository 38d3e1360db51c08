import { type Command, CommanderError } from "commander";
import { EXIT } from "./exit-codes.ts";

/** Runs the command that the arguments name. An exception is printed, and sets the exit code to `EXIT.failure`. */
export async function runProgram(program: Command): Promise<void> {
  for (const command of [program, ...program.commands]) {
    const name = command === program ? program.name() : `${program.name()} ${command.name()}`;
    command.exitOverride().showHelpAfterError(`Run "${name} --help" for usage.`);
  }
  process.stdout.on("error", handleStdoutError);
  program.hook("preAction", (_program, command) => {
    // A service's output is a sink, whose failure must not look like success.
    if (command.name() === "serve") process.stdout.off("error", handleStdoutError);
  });
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.failure;
    else await exitWithError(error);
  }
}

/** A reader such as `head` may close the pipe early. Commands set their exit code before they print, so it is preserved. */
function handleStdoutError(error: NodeJS.ErrnoException): void {
  if (error.code === "EPIPE") process.exit();
  void exitWithError(new Error(`cannot write the output: ${error.message}`));
}

async function exitWithError(error: unknown): Promise<void> {
  const { describeError } = await import("./terminal/describe-error.ts");
  // Open connections would keep the process alive.
  process.stderr.write(`error: ${describeError(error)}\n`, () => process.exit(EXIT.failure));
}
