import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { getPackageRoot } from "../harness/mod.ts";

const readChartFile = (file) => readFileSync(join(getPackageRoot(), "deploy/charts/classgate/files", file), "utf8");

export const alerts = load(readChartFile("alerts.yaml")).groups.flatMap(({ rules }) => rules);

export const panels = JSON.parse(readChartFile("dashboard.json")).panels;

/** The dashboard's queries, with a duration in place of each of Grafana's variables. */
export const dashboardQueries = panels.flatMap(({ targets }) =>
  targets.map(({ expr }) => expr.replace(/\$__\w+/g, "5m")),
);
