export { generateChartFiles } from "./chart-files.ts";
