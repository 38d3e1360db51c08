import { writeFile } from "node:fs/promises";
import { generateClassTestSchema } from "../packages/cli/src/test/schema.ts";

await writeFile(new URL("../docs/classtest.schema.json", import.meta.url), generateClassTestSchema());
