// For `npm run generate` and its test. No service imports it.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { eventSchema, typeNames } from "@classgate/audit-events";
import { compile, type JSONSchema } from "json-schema-to-typescript";
import * as z from "zod";

const MODULES = ["options", "subscriber-entry"];
const BANNER = `// What \`classgate/subscribe\` exports. Written by \`npm run generate\`.
// biome-ignore-all format: generated`;

export const tsc = fileURLToPath(new URL("../../../node_modules/.bin/tsc", import.meta.url));

/** Returns the declarations of `classgate/subscribe`, as one file that imports nothing, so that its users need no zod. */
export async function generateDeclarations(): Promise<string> {
  const schema = z.toJSONSchema(eventSchema, {
    io: "input",
    target: "draft-7",
    metadata: typeNames,
    override({ zodSchema, jsonSchema }) {
      const description = z.globalRegistry.get(zodSchema)?.description;
      if (description) jsonSchema.description = description;
    },
  });
  const options = { bannerComment: BANNER, additionalProperties: false };
  return (await compile(schema as JSONSchema, "AuditEvent", options)) + emitModuleDeclarations();
}

function emitModuleDeclarations(): string {
  const outputDirectory = mkdtempSync(join(tmpdir(), "classgate-types-"));
  const flags = ["--ignoreConfig", "--declaration", "--emitDeclarationOnly", "--noCheck", "--noResolve"];
  try {
    const sources = MODULES.map((name) => fileURLToPath(new URL(`${name}.ts`, import.meta.url)));
    execFileSync(tsc, [...flags, "--outDir", outputDirectory, ...sources]);
    const texts = MODULES.map((name) => readFileSync(join(outputDirectory, `${name}.d.ts`), "utf8"));
    // All that they import is in the same file now.
    return texts.join("").replace(/^import type .*\n/gm, "");
  } finally {
    rmSync(outputDirectory, { recursive: true });
  }
}
