import { mkdir, readFile, writeFile } from "node:fs/promises";
import { generateChartFiles } from "../packages/charts/src/mod.ts";

const root = new URL("../", import.meta.url);
const { version } = JSON.parse(await readFile(new URL("package.json", root), "utf8")) as { version: string };

for (const [path, text] of generateChartFiles(version)) {
  const file = new URL(`deploy/charts/classgate/${path}`, root);
  await mkdir(new URL(".", file), { recursive: true });
  await writeFile(file, text);
}
