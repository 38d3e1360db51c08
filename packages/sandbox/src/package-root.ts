import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** Returns the root of the checkout or the installed package: the directory that contains `deploy/` and `dist/`. */
export function getPackageRoot(): string {
  let directory = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(directory, "deploy/examples"))) {
    if (directory === dirname(directory)) throw new Error("This installation of Classgate lacks its deploy directory.");
    directory = dirname(directory);
  }
  return directory;
}
