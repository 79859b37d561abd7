// Dash draws all of an answer's charts before the browser paints any. Here they take turns, the plots of rows first.
addEventListener("DOMContentLoaded", () => {
  const react = Plotly.react;
  const waiting = [];
  let drawing = false;
  const painted = () => new Promise((done) => (document.hidden ? done() : requestAnimationFrame(() => setTimeout(done))));

  async function drawAll() {
    while (waiting.length) {
      const withRows = waiting.findIndex(({ figure }) => figure.data?.some((trace) => trace.customdata));
      const [{ element, figure, resolve }] = waiting.splice(Math.max(withRows, 0), 1);
      resolve((async () => element.isConnected && react(element, figure))());
      await painted();
    }
    drawing = false;
  }

  Plotly.react = (element, figure) =>
    new Promise((resolve) => {
      waiting.push({ element, figure, resolve });
      if (!drawing) setTimeout(drawAll);
      drawing = true;
    });
});
