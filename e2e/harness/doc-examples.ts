import { readFileSync } from "node:fs";
import { join } from "node:path";
import { getPackageRoot } from "./mod.ts";

export function readRepositoryFile(path: string): string {
  return readFileSync(join(getPackageRoot(), path), "utf8");
}

/** Returns the first code block after `heading` in `page` of the manual. */
export function readDocExample(page: string, heading: string): string {
  const [, section] = readRepositoryFile(`docs/${page}`).split(`# ${heading}\n`);
  const example = section?.match(/^```\w+\n(.*?)^```/ms)?.[1];
  if (!example) throw new Error(`${page} has no example under "${heading}".`);
  return example;
}
