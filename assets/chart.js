// Draws a Plotly figure in place. Streamlit's own element remounts on every change, which blinks and loses the zoom.

const EASE_MS = 550;

// Streamlit's bundle sets window.Plotly too, so the library is kept under a name of our own.
function library() {
  return (window.morrowPlotly ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = "morrow/plotly.min.js";
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => reject(delete window.morrowPlotly);
    document.head.append(script);
  }));
}

function themed(layout, element) {
  const style = getComputedStyle(element);
  const [color, family, paper, border] = ["text-color", "font", "background-color", "border-color"].map((name) =>
    style.getPropertyValue(`--st-${name}`).trim(),
  );
  return {
    ...layout,
    font: { color, family, size: 13 },
    hoverlabel: { bgcolor: paper, bordercolor: border, font: { color, family }, namelength: -1 },
    modebar: { bgcolor: "rgba(0,0,0,0)", color: "#8b909a", activecolor: color },
  };
}

// A growing trace as far as x, its last segment cut short.
function upTo(trace, x) {
  const count = trace.x.findLastIndex((at) => at <= x) + 1;
  const part = { ...trace, x: trace.x.slice(0, count), y: trace.y.slice(0, count) };
  if (count && count < trace.x.length) {
    const share = (x - trace.x[count - 1]) / (trace.x[count] - trace.x[count - 1]);
    part.x.push(x);
    part.y.push(trace.y[count - 1] + share * (trace.y[count] - trace.y[count - 1]));
  }
  return part;
}

function draw(Plotly, element, { figure, view, config }) {
  const { data, layout, frames } = JSON.parse(figure);
  const grows = (trace) => trace.meta === "grows";
  const end = Math.max(0, ...data.filter(grows).map((trace) => trace.x.at(-1)));
  const still = !end || matchMedia("(prefers-reduced-motion: reduce)").matches;
  const [from, began] = [Math.min(element.reached ?? 0, end), performance.now()];
  const look = { ...themed(layout, element), uirevision: view };
  const turn = (element.turn = {});
  const step = async () => {
    // Plotly breaks if it is asked to draw while it is still drawing.
    await element.busy;
    if (element.turn !== turn || !element.isConnected) return;
    const done = still || from === end ? 1 : Math.min(1, (performance.now() - began) / EASE_MS);
    element.reached = end - (end - from) * (1 - done) ** 2;
    const traces = data.map((trace) => (grows(trace) ? upTo(trace, element.reached) : trace));
    element.busy = Plotly.react(element, { data: traces, layout: structuredClone(look), frames, config });
    if (done < 1) setTimeout(step, 30);
  };
  return step();
}

function create(parent) {
  const element = parent.appendChild(document.createElement("div"));
  element.className = "morrow-chart";
  element.setAttribute("role", "figure");
  const watcher = new ResizeObserver(() => {
    if (!element.isConnected) {
      watcher.disconnect();
      library().then((Plotly) => Plotly.purge(element));
    } else if (element.layout && element.clientWidth && element.clientWidth !== element.width) {
      library().then((Plotly) => Plotly.Plots.resize(element));
    }
    element.width = element.clientWidth;
  });
  watcher.observe(element);
  return element;
}

export default function ({ parentElement, data, setStateValue }) {
  const element = parentElement.querySelector(".morrow-chart") ?? create(parentElement);
  element.style.height = `${data.height}px`;
  element.setAttribute("aria-label", data.label);
  library().then(async (Plotly) => {
    const drawn = data.figure + data.view + getComputedStyle(element).getPropertyValue("--st-text-color");
    if (drawn === element.drawn || !element.isConnected) return;
    if (data.view !== element.view) {
      if (element.frames) Plotly.purge(element);
      if (element.zoomed) setStateValue("zoom", null);
      Object.assign(element, { view: data.view, reached: 0, zoomed: false, frames: data.plays });
    }
    element.drawn = drawn;
    await draw(Plotly, element, data);
    element.removeAllListeners?.("plotly_relayout");
    element.on?.("plotly_relayout", (change) => {
      if (data.zooms && Object.keys(change).some((key) => key.startsWith("xaxis."))) {
        element.zoomed = true;
        setStateValue("zoom", { view: data.view, range: element.layout.xaxis.range });
      }
    });
  });
}
