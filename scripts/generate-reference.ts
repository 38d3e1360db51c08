import { mkdir, writeFile } from "node:fs/promises";
import { generateReferencePages } from "../packages/reference/src/mod.ts";

const directory = new URL("../docs/reference/", import.meta.url);

await mkdir(directory, { recursive: true });
for (const [name, text] of generateReferencePages()) await writeFile(new URL(name, directory), text);
