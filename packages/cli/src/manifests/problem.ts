import { escapeUnprintable } from "@classgate/policy";

export interface SourceLocation {
  file: string;
  line?: number | undefined;
}

/** Invalid input. Parsing continues after each problem, so that a run reports them all. */
export interface InputProblem extends SourceLocation {
  message: string;
}

export type ReportProblem = (problem: InputProblem) => void;

export function formatLocation({ file, line }: SourceLocation): string {
  return escapeUnprintable(line === undefined ? file : `${file}:${line}`);
}

/** Throws one error that lists `problems`, if there are any. For commands that cannot use partial input. */
export function throwProblems(problems: readonly InputProblem[]): void {
  if (problems.length === 0) return;
  throw new Error(
    problems.map((problem) => `${formatLocation(problem)}: ${escapeUnprintable(problem.message)}`).join("\n"),
  );
}

/** Returns the result of `read`. Throws if it reports any problem. */
export async function collectProblems<T>(read: (report: ReportProblem) => T | Promise<T>): Promise<T> {
  const problems: InputProblem[] = [];
  const result = await read((problem) => problems.push(problem));
  throwProblems(problems);
  return result;
}
