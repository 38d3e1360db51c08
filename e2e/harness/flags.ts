import { parseArgs } from "node:util";
import { z } from "zod";

/** Parses `--name value` flags, one for each key of `schema`; a list's flag repeats. Exits on `--help` or a bad flag. */
export function parseFlags<S extends z.ZodObject>(schema: S, usage: string): z.output<S> {
  const options = Object.fromEntries(
    Object.entries(schema.shape).map(([name, value]) => [
      name,
      { type: "string" as const, multiple: Array.isArray(value.safeParse([]).data) },
    ]),
  );
  try {
    const { values } = parseArgs({ options: { ...options, help: { type: "boolean", short: "h" } } });
    if (!values.help) return schema.parse(values);
  } catch (error) {
    console.error(`${error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message}\n\n${usage}`);
    process.exit(2);
  }
  console.log(usage);
  process.exit(0);
}
