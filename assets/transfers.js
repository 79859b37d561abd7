// Files to and from the server, and the bar that shows long work.
const progress = (() => {
  let watching = false;
  function show(text, share) {
    const box = document.getElementById("progress");
    const [label, bar] = box.children;
    box.hidden = !text;
    label.textContent = text;
    if (share === undefined || share === null) bar.removeAttribute("value");
    else bar.value = share;
  }
  // While an answer is awaited, ask the server how far it has come.
  async function watch(awaited = () => page.waiting) {
    if (watching) return;
    watching = true;
    for (let tick = 1; awaited(); tick++) {
      await new Promise((resolve) => setTimeout(resolve, 50));
      if (tick % 10) continue;
      const step = await fetch(`${page.settings.prefix}progress`).then((answer) => answer.json()).catch(() => ({}));
      if (awaited()) show(step.text ?? "Working", step.share);
    }
    watching = false;
    show("");
  }
  return { show, watch };
})();

(() => {
  const LANES = 3; // parts under way at once
  const PART_BYTES = 24e6; // at most: waitress holds each part in a temporary file until all of it is there
  let sending = []; // the requests of the latest upload

  async function upload(file, name, attachAs) {
    if (file.size > page.settings.limit) return page.trouble(page.settings.tooLarge);
    const key = [...crypto.getRandomValues(new Uint32Array(5))].join("x");
    const count = file.size > 8e6 ? LANES * Math.ceil(file.size / (LANES * PART_BYTES)) : 1;
    const edges = Array.from({ length: count + 1 }, (_, at) => Math.floor((file.size * at) / count));
    const sent = Array(count).fill(0);
    const earlier = sending;
    const requests = (sending = sent.map(() => new XMLHttpRequest()));
    for (const request of earlier) request.abort();
    progress.show(`Sending ${name}`, 0);
    const attempt = (request, at) =>
      new Promise((resolve) => {
        request.open("POST", `${page.settings.prefix}upload`);
        request.setRequestHeader("X-File-Name", encodeURIComponent(name.toWellFormed()));
        request.setRequestHeader("X-File-Part", `${key} ${edges[at]}/${file.size}`);
        request.responseType = "json";
        request.upload.onprogress = ({ loaded }) => {
          sent[at] = loaded;
          progress.show(`Sending ${name}`, sent.reduce((a, b) => a + b) / (file.size || 1));
        };
        request.onloadend = resolve;
        request.send(file.slice(edges[at], edges[at + 1]));
      });
    // A server with too many uploads under way answers 503, or hangs up on the unread body.
    async function send(request, at) {
      for (let lost = 0; lost < 8 && sending === requests; lost += request.status === 0) {
        await attempt(request, at);
        if (request.status !== 503 && request.status !== 0) return;
        if (sending === requests) progress.show("Waiting for the server");
        await new Promise((resolve) => setTimeout(resolve, 1500));
      }
    }
    const queue = requests.entries();
    let failed;
    async function lane() {
      for (const [at, request] of queue) {
        await send(request, at);
        if (!request.response?.key) failed ??= request;
        if (failed) return;
      }
    }
    await Promise.all(Array.from({ length: LANES }, lane));
    if (sending !== requests) return;
    progress.show(failed || attachAs ? "" : `Reading ${name}`);
    if (failed) page.trouble(failed.response?.error ?? "The file could not be sent. Check the connection, and choose it again.");
    else if (attachAs) page.change({ [attachAs]: key });
    else page.command("do.open", key);
  }

  function save(blob, name) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  async function download(wanted) {
    let awaited = true;
    progress.watch(() => awaited);
    try {
      const body = JSON.stringify({ ...wanted, choices: page.choices });
      const answer = await fetch(`${page.settings.prefix}export`, { method: "POST", headers: { "Content-Type": "application/json" }, body });
      if (!answer.ok) return page.trouble((await answer.json()).error);
      save(await answer.blob(), decodeURIComponent(answer.headers.get("Content-Disposition").split("''")[1]));
    } catch {
      page.trouble("The download failed. Check the connection, and try again.");
    } finally {
      awaited = false;
    }
  }

  // Drawn afresh from the figure, so it has the light colours and a white background in either scheme.
  async function saveImage(chart, format) {
    const plot = chart.querySelector(".js-plotly-plot");
    const figure = { data: plot.figure.data, layout: { ...plot.layout, paper_bgcolor: "white", plot_bgcolor: "white" } };
    const size = { width: Math.max(plot.clientWidth, 640), height: Math.max(plot.clientHeight, 420) };
    const [head, body] = (await Plotly.toImage(figure, { format, ...size, scale: format === "png" ? 4 : 1 })).split(/,(.*)/s);
    const bytes = format === "png" ? Uint8Array.from(atob(body), (letter) => letter.charCodeAt(0)) : decodeURIComponent(body);
    const file = page.choices["data.name"] ?? page.choices["data.key"].replace("example:", "");
    save(new Blob([bytes], { type: head.slice(5).split(";")[0] }), `${file.replace(/\.\w+$/, "").replace(/[^\p{L}\p{N}]+/gu, "-")}-${chart.id}.${format}`);
  }

  function listFigures() {
    const charts = [...document.querySelectorAll("[data-active] .chart")].filter((chart) => chart.checkVisibility());
    const rows = charts.map((chart) => {
      const row = Object.assign(document.createElement("p"), { title: chart.ariaLabel });
      const buttons = [...chart.querySelectorAll("[data-image]")].map((button) => button.cloneNode(true));
      for (const button of buttons) button.dataset.chart = chart.id;
      const card = chart.closest(".card");
      row.append(card.querySelectorAll(".chart").length > 1 ? chart.ariaLabel : card.firstChild.textContent, ...buttons);
      return row;
    });
    document.getElementById("figures").replaceChildren(...rows);
  }

  // As HTML for Word and as tab-separated text for Excel. A spreadsheet must not run a cell that looks like a formula.
  function copyTable(grid, button) {
    const table = grid.querySelector("table").cloneNode(true);
    for (const cell of table.querySelectorAll("td, th")) {
      const text = (cell.querySelector("[selected]") ?? cell).textContent.replace(/\s+/g, " ").trim();
      const number = cell.matches("td.number");
      cell.textContent = number ? text.replaceAll(",", "").replace("—", "") : text.replace(/^[=+\-@]/, "'$&");
    }
    const lines = [...table.rows].map((row) => [...row.cells].map((cell) => cell.textContent).join("\t"));
    const fill = (event) => {
      event.clipboardData.setData("text/html", table.outerHTML);
      event.clipboardData.setData("text/plain", lines.join("\n"));
      event.preventDefault();
    };
    document.addEventListener("copy", fill, { once: true });
    document.execCommand("copy"); // navigator.clipboard is missing on a class's plain-HTTP server
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1200);
  }

  addEventListener("click", ({ target }) => {
    const { export: kind, image, table } = target.dataset ?? {};
    const grid = target.closest(".grid");
    if (kind) download({ kind });
    else if (image) saveImage(target.closest(".chart") ?? document.getElementById(target.dataset.chart), image);
    else if (target.matches("#export > summary")) listFigures();
    else if (table === "copy") copyTable(grid, target);
    else if (table) download({ kind: "table", panel: grid.closest(".card, .bare").id, name: grid.dataset.name });
  });
  addEventListener("change", ({ target }) => {
    if (target.type !== "file" || !target.files.length) return;
    upload(target.files[0], target.files[0].name, target.dataset.attach);
    target.value = "";
  });
  addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (!event.target.matches("input, textarea") && /\n./.test(text)) upload(new Blob([text]), "pasted cells");
  });

  const dropping = (on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    dropping(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || dropping(false));
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer.files;
    dropping(false);
    if (!file) return;
    event.preventDefault();
    upload(file, file.name, event.target.closest?.(".chooser")?.querySelector("input").dataset.attach);
  });
})();
