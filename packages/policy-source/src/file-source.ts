import { readFile } from "node:fs/promises";
import { buildPolicyFromManifests, type PolicyStoreOptions } from "@classgate/policy";
import { loadAll } from "js-yaml";
import type { PolicySource } from "./policy-source.ts";
import { createStaticSource } from "./static-source.ts";

/** Returns a static source with the policy in the YAML or JSON files at `paths`. */
export async function loadFileSource(
  paths: readonly string[],
  options: PolicyStoreOptions = {},
): Promise<PolicySource> {
  const files = paths.map(async (filename) => loadAll(await readFile(filename, "utf8"), null, { filename }));
  return createStaticSource(buildPolicyFromManifests((await Promise.all(files)).flat(), options));
}
