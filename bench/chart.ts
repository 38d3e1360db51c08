import { getMedian } from "./report.ts";

const ROW_HEIGHT = 40;
const LEFT_MARGIN = 150;
const PLOT_WIDTH = 400;

const escapeXml = (text: string) => text.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Returns an SVG with a bar for each median, and a line from the slowest round to the fastest. */
export function renderBarChart(title: string, bars: { name: string; values: number[]; times: number }[]) {
  const scale = PLOT_WIDTH / Math.max(...bars.flatMap(({ values }) => values));
  const getX = (value: number) => Math.round(LEFT_MARGIN + value * scale);
  const rows = bars.map(({ name, values, times }, index) => {
    const y = 64 + index * ROW_HEIGHT;
    const [min, medianValue, max] = [Math.min(...values), getMedian(values), Math.max(...values)];
    const fill = name.startsWith("Classgate") ? "#3b82c4" : "#a8b0b9";
    return [
      `<text x="${LEFT_MARGIN - 10}" y="${y + 5}" text-anchor="end">${escapeXml(name)}</text>`,
      `<rect x="${LEFT_MARGIN}" y="${y - 13}" width="${getX(medianValue) - LEFT_MARGIN}" height="26" fill="${fill}"/>`,
      `<path d="M${getX(min)} ${y}H${getX(max)}" stroke="#111" stroke-width="2"/>`,
      `<text x="${getX(max) + 8}" y="${y + 5}">${Math.round(medianValue).toLocaleString("en-US")} (${times.toFixed(1)}×)</text>`,
    ].join("\n");
  });
  const size = `width="${LEFT_MARGIN + PLOT_WIDTH + 120}" height="${56 + bars.length * ROW_HEIGHT}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="14">`,
    `<rect ${size} fill="#fff"/>`,
    `<text x="${LEFT_MARGIN}" y="28" font-size="16" font-weight="bold">${title}</text>`,
    ...rows,
    "</svg>\n",
  ].join("\n");
}
