import { generateChartFiles } from "@classgate/charts";
import manifest from "../../../package.json" with { type: "json" };
import { formatCommandSections } from "./commands.ts";
import { formatCrdSections } from "./crds.ts";
import { formatValueSections } from "./values.ts";

const GENERATED_NOTICE = "<!-- Written by `npm run generate` from packages/reference. -->";

/** Returns the contents of docs/reference, by file name. */
export function generateReferencePages(): Map<string, string> {
  const chartFiles = generateChartFiles(manifest.version);
  const formatPage = (sections: string[]): string => `${[GENERATED_NOTICE, ...sections].join("\n\n")}\n`;
  return new Map([
    ["commands.md", formatPage(formatCommandSections())],
    ["crds.md", formatPage(formatCrdSections(chartFiles))],
    ["values.md", formatPage(formatValueSections(chartFiles))],
  ]);
}
