import { load } from "js-yaml";
import { formatCode, formatCodeList, formatMarkdownTable, formatSubset } from "./markdown.ts";
import type { Schema } from "./schema.ts";

type Values = Readonly<Record<string, unknown>>;

interface Value {
  readonly chart: string;
  readonly path: string;
  readonly defaultValue: unknown;
  readonly description: string;
}

interface ChartManifest {
  readonly description: string;
  readonly dependencies: readonly { readonly name: string }[];
}

/** A value that at least this many subcharts have is listed once. */
const MIN_SHARING_CHARTS = 3;
/** A longer default is replaced by a link to values.yaml. */
const MAX_DEFAULT_LENGTH = 120;
const HEADER = ["Value", "Default", "Description"];

const INTRODUCTION = `This page lists every value of the chart \`deploy/charts/classgate\`. The chart's schema rejects any other key.
[Installing](../install.md#values) says which values to set for which purpose.`;

const SHARED_INTRODUCTION = `Set these under a subchart's name, as in \`admission.replicas\`. If you install a subchart by itself, omit its name
from these values and from those in its own section.`;

/** Returns the Markdown sections of the values reference, from the schemas and defaults among `chartFiles`. */
export function formatValueSections(chartFiles: ReadonlyMap<string, string>): string[] {
  const readFile = <Content>(chart: string, name: string): Content =>
    load(chartFiles.get(getChartDirectory(chart) + name) ?? "") as Content;
  const readValues = (chart: string): Value[] =>
    listValues(chart, readFile(chart, "values.schema.json"), readFile(chart, "values.yaml"));

  const { dependencies } = readFile<ChartManifest>("", "Chart.yaml");
  const subcharts = dependencies.map(({ name }) => name).filter((name) => name !== "library");
  // The umbrella chart has a placeholder for each subchart and for `global`, and `tags` is internal.
  const umbrellaValues = readValues("").filter(({ path }) => path.includes(".") && !path.startsWith("tags."));
  const subchartValues = subcharts.flatMap(readValues).filter(({ path }) => path !== "global");
  const valueGroups = [...Map.groupBy(subchartValues, ({ path, description }) => `${path} ${description}`).values()];
  const sharedGroups = valueGroups.filter((group) => group.length >= MIN_SHARING_CHARTS);
  const sharedValues = new Set(sharedGroups.flat());

  const formatSubchart = (chart: string): string[] => {
    const values = subchartValues.filter((value) => value.chart === chart && !sharedValues.has(value));
    const rows = values.map((value) => formatRow({ ...value, path: `${chart}.${value.path}` }));
    const description = `${readFile<ChartManifest>(chart, "Chart.yaml").description}.`;
    return [
      `## ${chart}`,
      description,
      rows.length > 0 ? formatMarkdownTable(HEADER, rows) : "It has only the shared values.",
    ];
  };
  return [
    "# Chart values",
    INTRODUCTION,
    "## global",
    formatMarkdownTable(HEADER, readValues("library").map(formatRow)),
    "## Monitoring",
    formatMarkdownTable(HEADER, umbrellaValues.map(formatRow)),
    "## Shared by the subcharts",
    SHARED_INTRODUCTION,
    formatMarkdownTable(
      [...HEADER, "Subcharts"],
      sharedGroups.map((group) => formatSharedRow(group, subcharts)),
    ),
    ...subcharts.flatMap(formatSubchart),
  ];
}

/** Returns the directory of `chart` relative to the umbrella chart, whose name here is "". */
function getChartDirectory(chart: string): string {
  return chart === "" ? "" : `charts/${chart}/`;
}

/** Returns the leaves of `defaults`. A leaf without a description has that of its nearest ancestor. */
function listValues(chart: string, schema: Schema, defaults: Values, prefix = ""): Value[] {
  return Object.entries(defaults).flatMap(([key, defaultValue]) => {
    const property = { description: schema.description ?? "", ...schema.properties?.[key] };
    const path = prefix + key;
    const children = property.properties ? listValues(chart, property, defaultValue as Values, `${path}.`) : [];
    return children.length > 0 ? children : { chart, path, defaultValue, description: property.description };
  });
}

function formatRow(value: Value): string[] {
  return [formatCode(value.path), formatDefault(value), value.description];
}

/** Returns one row for `group`, the same value in several subcharts. The most common default comes first. */
function formatSharedRow(group: readonly Value[], subcharts: readonly string[]): string[] {
  const listCharts = (values: readonly Value[]): string[] => values.map(({ chart }) => chart);
  const defaults = [...Map.groupBy(group, formatDefault)]
    .sort(([, first], [, second]) => second.length - first.length)
    .map(([text, values], index) => (index === 0 ? text : `${formatCodeList(listCharts(values))}: ${text}`));
  const { path, description } = group[0] as Value;
  return [formatCode(path), defaults.join("<br>"), description, formatSubset(listCharts(group), subcharts)];
}

function formatDefault({ chart, defaultValue }: Value): string {
  const text = JSON.stringify(defaultValue);
  if (text.length <= MAX_DEFAULT_LENGTH) return formatCode(text);
  return `See [values.yaml](../../deploy/charts/classgate/${getChartDirectory(chart)}values.yaml)`;
}
