// Draws each element that has data-chart: ECharts options from charts.go, coloured by the style sheet.
"use strict";
{
  const drawn = new Set();
  // The chart last chosen in each section, by the section's id, which outlasts a new result.
  const chosen = new Map();

  const variable = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  function resolveColor(key, value) {
    if (!/color$/i.test(key)) return value;
    if (Array.isArray(value)) return value.map((each) => resolveColor(key, each));
    return value.startsWith?.("var(") ? variable(value.slice(4, -1)) : value;
  }

  function theme() {
    const fontSize = Math.round(parseFloat(getComputedStyle(document.documentElement).fontSize) * 0.9);
    const muted = { color: variable("--muted"), fontSize };
    const text = { color: variable("--text"), fontSize };
    const line = { lineStyle: { color: variable("--line") } };
    const scale = { axisLabel: muted, nameTextStyle: muted, splitLine: line, axisLine: line, axisTick: { show: false } };
    return {
      textStyle: { fontFamily: variable("--font") },
      valueAxis: scale,
      logAxis: scale,
      categoryAxis: { ...scale, axisLabel: { ...text, width: 19 * fontSize, overflow: "truncate" } },
      legend: { textStyle: text, itemHeight: 11, itemWidth: 18, itemGap: 16 },
      // The HTML tooltip needs inline styles, which the Content-Security-Policy forbids.
      tooltip: { renderMode: "richText", confine: true, backgroundColor: variable("--surface"), borderColor: variable("--control-line"), textStyle: text },
      bar: { stackStrategy: "all", label: { fontSize } },
      heatmap: { label: { fontSize: fontSize - 2 } },
      scatter: { symbolSize: 8 },
    };
  }

  const resizer = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      const chart = echarts.getInstanceByDom(target);
      if (contentRect.width > 0 && Math.abs(chart.getWidth() - contentRect.width) >= 1) chart.resize();
    }
  });

  function erase(element) {
    resizer.unobserve(element);
    echarts.dispose(element);
    drawn.delete(element);
  }

  function drawAll() {
    for (const element of drawn) if (!element.isConnected) erase(element);
    for (const [id, name] of chosen) showOnly(document.getElementById(id), name);
    const fresh = [...document.querySelectorAll("[data-chart]:not([hidden])")].filter((element) => !drawn.has(element) && !element.closest("details:not([open])"));
    // All heights first, so that the page is laid out once.
    const drawings = fresh.map((element) => {
      const drawing = JSON.parse(element.dataset.chart, resolveColor);
      element.style.height = `${drawing.height}px`;
      return drawing;
    });
    const look = theme();
    fresh.forEach((element, i) => {
      echarts.init(element, look, { renderer: drawings[i].canvas ? "canvas" : "svg" }).setOption({ ...drawings[i].options, animation: false });
      echarts.getInstanceByDom(element).on("click", { seriesType: "heatmap" }, ({ value: [column, row] }) => {
        element.closest("section").querySelector("tbody").rows[row].cells[column + 1].querySelector("a")?.click();
      });
      drawn.add(element);
      resizer.observe(element);
    });
  }

  function showOnly(section, name) {
    const charts = [...(section?.querySelectorAll("[data-chart]") ?? [])];
    if (!charts.some((chart) => chart.dataset.name === name)) return;
    for (const chart of charts) chart.hidden = chart.dataset.name !== name;
    for (const tab of section.querySelectorAll("[data-tab]")) tab.ariaPressed = tab.dataset.tab === name;
  }

  function redrawAll() {
    drawn.forEach(erase);
    drawAll();
  }

  document.addEventListener("click", (event) => {
    const tab = event.target.closest("[data-tab]");
    if (!tab) return;
    chosen.set(tab.closest("section").id, tab.dataset.tab);
    drawAll();
  });
  document.addEventListener("htmx:afterSwap", drawAll);
  document.addEventListener("headroom:theme", redrawAll);
  document.addEventListener("toggle", drawAll, true);

  // Paper is light, and has its own width.
  let themeOnScreen = null;
  addEventListener("beforeprint", () => {
    const root = document.documentElement;
    [themeOnScreen, root.dataset.theme] = [themeOnScreen ?? root.dataset.theme, "light"];
    root.classList.add("printing");
    redrawAll();
  });
  addEventListener("afterprint", () => {
    const root = document.documentElement;
    [root.dataset.theme, themeOnScreen] = [themeOnScreen, null];
    root.classList.remove("printing");
    redrawAll();
  });
  // ECharts measures its labels, so it waits for the font.
  document.fonts.load(`1rem ${variable("--font")}`).finally(drawAll);
}
