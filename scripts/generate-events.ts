import { mkdir, writeFile } from "node:fs/promises";
import { generateJsonSchemas } from "../packages/audit-events/src/schemas.ts";
import { getSinkDurableName, sinkNames } from "../packages/audit-events/src/sink-names.ts";
import { generateDeclarations } from "../packages/audit-reader/src/declarations.ts";

const directory = new URL("../docs/schemas/", import.meta.url);

await mkdir(directory, { recursive: true });
for (const [name, text] of generateJsonSchemas()) await writeFile(new URL(name, directory), text);
await writeFile(new URL("../packages/audit-reader/src/api.d.ts", import.meta.url), await generateDeclarations());
const durables = `${JSON.stringify(sinkNames.map(getSinkDurableName))}\n`;
await writeFile(new URL("../deploy/charts/classgate/charts/nats/files/sinks.json", import.meta.url), durables);
