// Plotly, for the page. Charts take turns, the plots of rows first, so that the first is painted without the others.
const charts = (() => {
  const FEW_DOTS = 150;
  const waiting = new Map(); // by element: the newest figure that it has not drawn
  let drawing = false;
  const painted = () => new Promise((done) => (document.hidden ? done() : requestAnimationFrame(() => setTimeout(done))));
  const loaded = new Promise((done) => addEventListener("DOMContentLoaded", done));

  function show(plot, figure) {
    waiting.set(plot, figure);
    plot.dataset.pending = "";
    if (!drawing) loaded.then(drawAll);
    drawing = true;
  }

  async function drawAll() {
    while (waiting.size) {
      const [plot, figure] = [...waiting].find(([, { data }]) => data.some((trace) => trace.customdata)) ?? [...waiting][0];
      waiting.delete(plot);
      draw(plot, figure).catch(reportError);
      await painted();
    }
    drawing = false;
  }

  async function draw(plot, figure) {
    const fresh = !plot.on;
    plot.figure = figure;
    const drawn = Plotly.react(plot, { ...figure, data: figure.data.map(withOneMarker) });
    if (fresh) listen(plot);
    await drawn;
    if (!waiting.has(plot)) delete plot.dataset.pending;
  }

  function listen(plot) {
    for (const event of ["afterplot", "relayout", "selecting", "deselect"]) plot.on(`plotly_${event}`, () => drawDots(plot));
    let clicking;
    plot.on("plotly_click", (event) => {
      // On a zoomed chart this may be half of the double click that zooms out.
      const delay = plot.layout.xaxis?.autorange === false ? plot._context.doubleClickDelay : 0;
      clearTimeout(clicking);
      if (!(event.event?.detail > 1)) clicking = setTimeout(clicked, delay, event);
    });
    plot.on("plotly_doubleclick", () => clearTimeout(clicking)); // Plotly does not always report the second click
    plot.on("plotly_selected", (event) => event && lassoed(plot, event));
    sizes.observe(plot);
  }

  // Plotly styles each marker by itself, at 45 ms a thousand. Of many plain dots it gets to draw one, and the rest are
  // bare circles beside that. It still holds them all, for its axes, hover and lasso.
  function withOneMarker(trace) {
    const { type, customdata, marker } = trace;
    const plain = type === "scatter" && customdata?.length > FEW_DOTS && !marker.symbol && !marker.colorscale;
    return plain ? { ...trace, marker: { ...marker, maxdisplayed: 1 } } : trace;
  }

  function drawDots(plot) {
    const { xaxis, yaxis } = plot._fullLayout;
    for (const layer of plot.querySelectorAll(".scatterlayer .points")) {
      layer.querySelector(".dots")?.remove();
      const { marker, selectedpoints } = layer.__data__[0].trace;
      if (!marker?.maxdisplayed) continue;
      const others = layer.__data__.filter(({ x, y, vis }) => !vis && Number.isFinite(x + y));
      const circles = others.map(({ x, y, selected }) => {
        const dimmed = selectedpoints && !selected ? ' fill-opacity="0.2"' : "";
        return `<circle cx="${xaxis.c2p(x)}" cy="${yaxis.c2p(y)}" r="${marker.size / 2}"${dimmed}/>`;
      });
      layer.insertAdjacentHTML("beforeend", `<g class="dots">${circles.join("")}</g>`);
      layer.lastChild.setAttribute("fill", marker.color);
    }
  }

  const sizes = new ResizeObserver((entries) => {
    for (const { target: plot } of entries) {
      const { width, height } = plot._fullLayout;
      const moved = Math.abs(width - plot.clientWidth) > 1 || Math.abs(height - plot.clientHeight) > 1;
      // Resizing alone leaves a legend that now takes fewer lines on top of the plot.
      if (moved && plot.clientWidth) Plotly.Plots.resize(plot).then(() => plot.isConnected && Plotly.redraw(plot));
    }
  });

  function remove(plot) {
    waiting.delete(plot);
    sizes.unobserve(plot);
    window.Plotly?.purge(plot);
  }

  function clicked({ points: [{ customdata: row }] }) {
    const alone = String(page.choices.selection) === String(row);
    if (row) page.change({ selection: alone ? null : [row] });
  }

  function lassoed(plot, { range: box, lassoPoints, points }) {
    const corners = lassoPoints ?? (box && { x: [0, 1, 1, 0].map((at) => box.x[at]), y: [0, 0, 1, 1].map((at) => box.y[at]) });
    if (!corners) return;
    const number = (value) => (typeof value === "string" ? Date.parse(`${value.replace(" ", "T")}${value.includes(" ") ? "Z" : ""}`) : value);
    const place = { chart: plot.closest(".chart").id, panel: plot.closest(".card").id };
    const rows = points.map((point) => point.customdata).filter(Boolean);
    page.command("do.lasso", { ...place, rows, x: corners.x.map(number), y: corners.y.map(number) });
  }

  return { show, remove };
})();
