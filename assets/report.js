// Draws a report's charts from the JSON beside each.
for (const chart of document.querySelectorAll(".chart")) {
  const { data, layout, config } = JSON.parse(chart.lastElementChild.textContent);
  Plotly.newPlot(chart.firstElementChild, data, { ...layout, dragmode: layout.scene ? undefined : "zoom" }, { ...config, responsive: true });
}
