import { createReadStream, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { compareByName } from "@classgate/policy";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { ReportProblem } from "./problem.ts";

export interface SourceFile {
  file: string;
  text: string;
}

export const STDIN = "<stdin>";
const MAX_FILE_BYTES = 256 << 20;
const TOO_LARGE_MESSAGE = `it is larger than ${MAX_FILE_BYTES >> 20} MiB: split it into several files`;
const MANIFEST_NAME = /\.(ya?ml|json)$/i;
const SKIPPED_DIRECTORIES = new Set([".git", "node_modules"]);

/** Returns the name of `path` in messages. */
export function getDisplayPath(path: string): string {
  return path === "-" ? STDIN : path;
}

/** Yields the text of each file in `paths`, of the manifests under each directory, and of standard input for "-". */
export async function* readSources(paths: readonly string[], report: ReportProblem): AsyncGenerator<SourceFile> {
  const seen = new Set<string>();
  for (const path of paths) {
    for (const filePath of path === "-" ? [STDIN] : findFiles(path, new Set(), report)) {
      const absolutePath = resolve(filePath);
      if (seen.has(absolutePath)) continue;
      seen.add(absolutePath);
      try {
        // Like kubectl, this reads UTF-8, or UTF-16 after a byte-order mark.
        const text = legacyHookDecode(path === "-" ? await readStream(process.stdin) : await readBytes(filePath));
        if (filePath === path || !isNonManifestJson(filePath, text)) yield { file: filePath, text };
      } catch (error) {
        report({ file: filePath, message: `cannot be read: ${describeSystemError(error)}` });
      }
    }
  }
}

function* findFiles(path: string, visited: Set<string>, report: ReportProblem): Generator<string> {
  try {
    if (!statSync(path).isDirectory()) return yield path;
    const directory = realpathSync(path);
    if (visited.has(directory)) return;
    visited.add(directory);
    for (const entry of readdirSync(path, { withFileTypes: true }).sort(compareByName)) {
      const child = join(path, entry.name);
      const target = entry.isSymbolicLink() ? statSync(child, { throwIfNoEntry: false }) : entry;
      if (target?.isDirectory()) {
        if (!SKIPPED_DIRECTORIES.has(entry.name)) yield* findFiles(child, visited, report);
      } else if (MANIFEST_NAME.test(entry.name)) yield child;
    }
  } catch (error) {
    report({ file: path, message: `cannot be read: ${describeSystemError(error)}` });
  }
}

/** A repository contains JSON for other programs, often with comments, which would not parse. */
function isNonManifestJson(file: string, text: string): boolean {
  return /\.json$/i.test(file) && !/apiVersion|"kind"/.test(text);
}

function readBytes(file: string): Buffer | Promise<Buffer> {
  const stats = statSync(file);
  if (!stats.isFile()) return readStream(createReadStream(file));
  if (stats.size > MAX_FILE_BYTES) throw new Error(TOO_LARGE_MESSAGE);
  return readFileSync(file);
}

async function readStream(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw new Error(TOO_LARGE_MESSAGE);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function describeSystemError(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}
