// Draws one room's readings, with the thresholds that the server names in each figure.
"use strict";

const plots = new Map();
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const TICKS_S = [60, 120, 300, 600, 900, 1800, 3600];
const CHART_FONT = "12px system-ui, sans-serif";

function drawThresholds(plot, lines) {
  const { ctx, bbox } = plot;
  const highest = Math.max(...Object.values(lines));
  ctx.save();
  ctx.font = `${11 * uPlot.pxRatio}px system-ui, sans-serif`;
  ctx.textAlign = "left";
  ctx.textBaseline = "bottom";
  ctx.lineWidth = uPlot.pxRatio;
  ctx.setLineDash([4 * uPlot.pxRatio, 4 * uPlot.pxRatio]);
  for (const [label, value] of Object.entries(lines)) {
    const y = plot.valToPos(value, "y", true);
    if (y < bbox.top) continue;
    ctx.strokeStyle = ctx.fillStyle = colour(value === highest ? "alarm-ink" : "warning");
    ctx.beginPath();
    ctx.moveTo(bbox.left, y);
    ctx.lineTo(bbox.left + bbox.width, y);
    ctx.stroke();
    ctx.fillText(label, bbox.left + 4 * uPlot.pxRatio, y - 2 * uPlot.pxRatio);
  }
  ctx.restore();
}

function newPlot(holder, lines) {
  const axis = { stroke: () => colour("soft"), font: CHART_FONT, ticks: { show: false } };
  const clock = (seconds) => new Date(seconds * 1000).toLocaleTimeString(LOCALE, { timeStyle: "short" });
  // A threshold far above the rest, like CO's limit, comes into view only as the readings near it.
  const levels = Object.values(lines);
  const ceiling = (high) => Math.max(...levels.filter((level) => level <= 3 * Math.max(high, Math.min(...levels))));
  const options = {
    width: holder.clientWidth,
    height: 132,
    padding: [8, 12, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { range: (_, first, last) => [Math.min(first, last - 300), last] },
      y: { range: (_, low, high) => [Math.min(0, low), Math.max(1.2 * ceiling(high), 1.05 * high)] },
    },
    axes: [
      { ...axis, size: 24, space: 76, incrs: TICKS_S, grid: { show: false }, values: (_, ticks) => ticks.map(clock) },
      { ...axis, size: 38, space: 26, grid: { stroke: () => colour("line"), width: 1 } },
    ],
    series: [
      {},
      { stroke: () => colour("curve"), fill: () => colour("under-curve"), width: 2 },
      { stroke: () => colour("ink"), dash: [2, 4], width: 2, spanGaps: true, points: { show: false } },
    ],
    hooks: { draw: [(plot) => drawThresholds(plot, lines)] },
  };
  return new uPlot(options, [[], [], []], holder);
}

function drawChart(figure, curves) {
  const holder = figure.querySelector(".plot");
  const lines = JSON.parse(figure.dataset.lines);
  const values = curves[figure.dataset.column];
  if (!plots.has(holder)) plots.set(holder, newPlot(holder, lines));
  const plot = plots.get(holder);
  // A node may send its sensors in turn, which is no gap in any of them.
  const known = values.filter((value) => value !== null);
  const points = curves.time.map((time, at) => [time, values[at]]).filter(([, value]) => value !== null);
  points.push(...curves.gaps.map((time) => [time, null]));
  points.sort(([a], [b]) => a - b);
  const measured = [points.map(([time]) => time), points.map(([, value]) => value)];
  const expected = curves.predicted?.[figure.dataset.column];
  plot.setData(uPlot.join([measured, expected ? [curves.predicted.time, expected] : [[], []]]));
  plot.setSize({ width: holder.clientWidth, height: plot.height });

  const [low, high] = [Math.min(...known).toFixed(1), Math.max(...known).toFixed(1)];
  const summary = { low, high, unit: figure.dataset.unit, lines: Object.keys(lines).join(", ") };
  holder.role = "img";
  holder.ariaLabel = sentence(known.length ? "range" : "no-range", summary);
}

let drawing = false;

async function drawCharts() {
  const section = document.getElementById("charts");
  if (!section || drawing || document.hidden) return;
  drawing = true;
  const { source } = section.dataset;
  const curves = await fetch(source, { signal: AbortSignal.timeout(8000) })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  drawing = false;
  if (source !== section.dataset.source) return drawCharts();

  section.querySelector("#charts-note").textContent = curves ? "" : sentence("no-charts");
  for (const [holder, plot] of plots) {
    if (curves && holder.isConnected) continue;
    plot.destroy();
    plots.delete(holder);
    holder.role = holder.ariaLabel = null;
  }
  if (curves) for (const figure of section.querySelectorAll("figure")) drawChart(figure, curves);
}
