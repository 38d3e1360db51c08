import { governedResources, policyResources } from "@classgate/policy";
import { dump } from "js-yaml";
import * as z from "zod";
import { type Chart, defineSubcharts, defineUmbrellaChart } from "./charts.ts";
import { defineBoolean, defineGroup } from "./fields.ts";
import { defineGlobalValues } from "./global-values.ts";
import { createCrds } from "./policy/crd.ts";
import { createWebhookTable } from "./policy/webhooks.ts";
import { createValuesSchema, formatDefaultsYaml } from "./values-files.ts";

const GENERATED_NOTICE = " Written by `npm run generate` from packages/charts.";

/** Returns the contents of the generated chart files for `version`, by path relative to the umbrella chart. */
export function generateChartFiles(version: string): Map<string, string> {
  const files = new Map([
    ["charts/library/templates/_resources.tpl", formatResourceTemplates()],
    ["charts/admission/files/webhooks.json", formatJson(createWebhookTable())],
  ]);
  for (const [resource, parts] of createCrds())
    files.set(`charts/admission/files/crds/${resource}.json`, formatJson(parts));

  const addChartFiles = (directory: string, { values, ...chart }: Chart, fields: object): void => {
    const schema = z.strictObject(values);
    files.set(`${directory}Chart.yaml`, formatChartManifest({ ...chart, ...fields }, version));
    files.set(`${directory}values.yaml`, `#${GENERATED_NOTICE}\n\n${formatDefaultsYaml(schema)}`);
    files.set(`${directory}values.schema.json`, formatJson(createValuesSchema(schema)));
  };
  const createSubchartSection = (directory: string): z.ZodType =>
    z.looseObject({}).default({}).describe(`See ${directory}/values.yaml.`);

  // The library chart validates `global`, and the installed chart imports its defaults. If the umbrella chart held them,
  // `helm upgrade --reuse-values` would drop the defaults that a new release adds.
  const description = "The templates and values that Classgate's charts share";
  addChartFiles(
    "charts/library/",
    { name: "library", description, values: { global: defineGlobalValues() } },
    { type: "library" },
  );
  const library = { name: "library", version, "import-values": [{ child: "global", parent: "global" }] };

  const subcharts = defineSubcharts();
  for (const subchart of subcharts) {
    const enabled = defineBoolean(true, "Whether the umbrella chart installs this subchart.");
    const values = { enabled, ...subchart.values, global: createSubchartSection("../library") };
    const dependencies = [{ ...library, repository: "file://../library", tags: ["alone"] }];
    addChartFiles(`charts/${subchart.name}/`, { ...subchart, values }, { dependencies });
  }

  const umbrellaChart = defineUmbrellaChart();
  const values = {
    global: createSubchartSection("charts/library"),
    ...Object.fromEntries(subcharts.map(({ name }) => [name, createSubchartSection(`charts/${name}`)])),
    ...umbrellaChart.values,
    tags: defineGroup({ alone: z.literal(false).default(false).describe("The subcharts use this chart's library.") }),
  };
  const dependencies = [library, ...subcharts.map(({ name }) => ({ name, version, condition: `${name}.enabled` }))];
  addChartFiles("", { ...umbrellaChart, values }, { dependencies });
  return files;
}

function formatChartManifest(fields: object, version: string): string {
  return `#${GENERATED_NOTICE}\n${dump({ apiVersion: "v2", ...fields, version, appVersion: version })}`;
}

/** Returns Helm templates that list the resources from which the charts derive their RBAC rules. */
function formatResourceTemplates(): string {
  const templates = Object.entries({ policyResources, governedResources }).map(([name, resources]) => {
    const lines = resources.map(({ group, resource }) => `- ${JSON.stringify({ group, resource })}`);
    return `{{- define "classgate.${name}" -}}\n${lines.join("\n")}\n{{- end }}\n`;
  });
  return [`{{/*${GENERATED_NOTICE} */}}\n`, ...templates].join("\n");
}

function formatJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
