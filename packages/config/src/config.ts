import { readFileSync } from "node:fs";
import * as z from "zod";

export type Environment = Readonly<Record<string, string | undefined>>;

/** Schemas by setting name. The setting `natsUrl` is read from the variable CLASSGATE_NATS_URL. */
export type Settings = Record<string, z.ZodType>;
export type Config<S extends Settings> = { [K in keyof S]: z.output<S[K]> };

export class ConfigError extends Error {
  override name = "ConfigError";
}

function isReadable(path: string): boolean {
  try {
    readFileSync(path);
    return true;
  } catch {
    return false;
  }
}

/** Schemas for the value types of environment variables. */
export const setting = {
  flag: () => z.stringbool({ truthy: ["true"], falsy: ["false"], error: "must be true or false" }),
  seconds: () => z.coerce.number({ error: "must be a number of seconds" }).nonnegative(),
  port: () => z.coerce.number({ error: "must be a port number" }).int().min(1).max(65_535),
  file: () => z.string().refine(isReadable, "must name a readable file"),
  list: <T extends z.ZodType<unknown, string>>(item: T) =>
    z
      .string()
      .transform((text) => text.split(",").flatMap((part) => part.trim() || []))
      .pipe(z.array(item)),
};

/** Parses `settings` from `env`, or throws one error that names each invalid variable. An empty variable counts as unset. */
export function parseConfig<S extends Settings>(settings: S, env: Environment): Config<S> {
  const config: Record<string, unknown> = {};
  const problems: string[] = [];
  for (const [name, schema] of Object.entries(settings)) {
    const variable = `CLASSGATE_${name.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
    const text = env[variable]?.trim() || undefined;
    const result = schema.safeParse(text);
    if (result.success) config[name] = result.data;
    else if (text === undefined) problems.push(`${variable} must be set`);
    else problems.push(`${variable}=${redactCredentials(JSON.stringify(text))}: ${result.error.issues[0]?.message}`);
  }
  if (problems.length > 0) throw new ConfigError(problems.join("; "));
  return config as Config<S>;
}

function redactCredentials(text: string): string {
  return text.replace(/\/\/[^/@]*@/g, "//…@");
}
