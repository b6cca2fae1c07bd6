// A line chart.

import { narrowScreen, svg } from "./dom.js";

/** Round values from 0 to `most` or just past it. @param {number} most */
export function ticksTo(most) {
  if (!(most > 0)) return [0, 1];
  const magnitude = 10 ** Math.floor(Math.log10(most / 4));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude * 5 >= most) ?? 10);
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, place) => place * step);
}

/**
 * @param {string} description for those who cannot see it
 * @param {{ className: string, points: Point[], filled?: boolean }[]} series
 * @param {[x: number, text: string][]} marks along the bottom; the first and last are its ends
 * @param {number} height
 */
export function lineChart(description, series, marks, height) {
  const width = narrowScreen.matches ? 360 : 720;
  const [left, right, top, bottom] = [40, width - 2, 10, height - 26];
  const levels = ticksTo(series.flatMap(({ points }) => points).reduce((most, { y }) => Math.max(most, y), 0));
  const [first, last] = [marks[0][0], marks[marks.length - 1][0]];
  const across = (/** @type {number} */ x) => left + ((right - left) * (x - first)) / (last - first || 1);
  const up = (/** @type {number} */ y) => bottom - ((bottom - top) * y) / levels[levels.length - 1];
  return svg("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    levels.map((level) => [
      svg("path", { class: "grid", d: `M${left} ${up(level)}H${right}` }),
      svg("text", { x: left - 7, y: up(level) + 4, "text-anchor": "end" }, level.toLocaleString("en")),
    ]),
    marks.map(([x, text]) => svg("text", { x: across(x), y: height - 6, "text-anchor": x === first ? "start" : x === last ? "end" : "middle" }, text)),
    series.map(({ className, points, filled }) => {
      const d = `M${points.map(({ x, y }) => `${across(x).toFixed(1)} ${up(y).toFixed(1)}`).join("L")}h0`;
      return [filled && svg("path", { class: "area", d: `${d}V${bottom}H${left}Z` }), svg("path", { class: `series ${className}`, d })];
    }));
}
