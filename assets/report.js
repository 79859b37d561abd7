// Draws a report's charts from the JSON beside each.
for (const chart of document.querySelectorAll(".chart")) {
  const { data, layout, config } = JSON.parse(chart.lastElementChild.textContent);
  const options = [{ ...layout, dragmode: layout.scene ? undefined : "zoom" }, { ...config, responsive: true }];
  Plotly.newPlot(chart.firstElementChild, data, ...options).then(async (plot) => {
    if (!layout.scene) return;
    // WebGL prints blank, so paper gets a still picture.
    const src = await Plotly.toImage(plot, { format: "png", width: plot.clientWidth, height: plot.clientHeight, scale: 2 });
    chart.prepend(Object.assign(new Image(), { src, alt: chart.ariaLabel, className: "still" }));
  });
}
