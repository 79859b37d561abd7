// Glue between the page and the server. The browser holds the user's choices, as one flat object. When they change,
// the open sections are asked to redraw: the first at once, the others after it, one at a time.
const page = (() => {
  const SAVED = "regression-pca";
  const VIEW_ONLY = /^(tab$|open\.)/;
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const byId = (id) => document.getElementById(id);
  const set = (id, properties) => dash_clientside.set_props(id, properties);

  let choices, settings, timer, named, obeying;
  let pending = {}; // the choices of a file that was refused
  let token = 0;
  const history = [];
  const commands = [];
  const sections = {}; // by id: what was last asked for, whether it is still awaited, and the answer

  const substance = (of) => JSON.stringify(Object.entries(of).filter(([name]) => !VIEW_ONLY.test(name)).sort());
  const narrow = () => innerWidth < 560;

  function show(next) {
    choices = Object.fromEntries(Object.entries(next).filter(([, value]) => value !== null && value !== undefined));
    if (!byId(`tab-${choices.tab}`)) choices.tab = "regression";
    for (const state of Object.values(sections)) if (state.answer?.failed) state.asked = undefined;
    sessionStorage.setItem(SAVED, JSON.stringify(choices));
    byId("undo").disabled = !history.length;
    for (const tab of all("[data-tab]")) {
      const active = tab.dataset.tab === choices.tab;
      tab.ariaSelected = active;
      tab.tabIndex = active ? 0 : -1;
      byId(`${tab.dataset.tab}-pane`).toggleAttribute("data-active", active);
    }
    byId("export").dataset.view = choices.tab;
    byId(`${choices.tab}-pane`).toggleAttribute("data-selection", Boolean(choices.selection));
    for (const toggle of all("[data-open]")) {
      toggle.ariaExpanded = toggle.closest(".folded").toggleAttribute("data-unfolded", Boolean(choices[`open.${toggle.dataset.open}`]));
    }
    redraw();
  }

  function change(patch, afresh = false) {
    if (patch["page.undo"]) return undo();
    if (patch["page.dismiss"]) return dismiss();
    if (patch["page.retry"]) return retry();
    const order = Object.keys(patch).find((name) => name.startsWith("do."));
    if (order) return command(order, patch[order]);
    const before = choices;
    show({ ...(afresh ? {} : choices), ...patch });
    if (substance(before) !== substance(choices)) history.push(before);
    history.splice(0, history.length - 100);
    byId("undo").disabled = !history.length;
  }

  function choose(name, value, resets = "") {
    if (!name.startsWith("do.")) dismiss();
    return change({ ...Object.fromEntries(resets.split(" ").filter(Boolean).map((stale) => [stale, null])), [name]: value });
  }

  // Whether the answer being drawn is from before the user made this choice, so that its control must not go back.
  function isNewer(name, value) {
    const outrun = (element) => sections[element.dataset.section]?.awaited && sections[element.dataset.section].asked !== substance(choices) + narrow();
    return choices?.[name] === value && all('[data-lane="quick"]').some(outrun);
  }

  function undo() {
    if (!history.length) return;
    const before = history.pop();
    const view = Object.entries(choices).filter(([name]) => VIEW_ONLY.test(name));
    dismiss();
    show({ ...before, ...Object.fromEntries(view) });
  }

  async function post(route, body) {
    const headers = { "Content-Type": "application/json" };
    const answer = await fetch(settings.prefix + route, { method: "POST", headers, body: JSON.stringify({ ...body, choices }) });
    if (!answer.ok) throw new Error(answer.statusText);
    return answer.json();
  }

  // Commands go one at a time, since each works on the choices that the last one left.
  async function command(name, value) {
    commands.push({ name, value });
    if (obeying) return;
    obeying = true;
    trouble("");
    progress.watch();
    while (commands.length) {
      const reply = await post("command", { ...commands.shift(), pending }).catch(() => lost(false));
      if (!reply) break;
      pending = reply.pending;
      if (reply.notice.length || byId("notice").childElementCount) set("notice", { nodes: reply.notice });
      change(reply.change, reply.afresh);
    }
    obeying = false;
  }

  function redraw(settled = false) {
    const wanted = substance(choices) + narrow();
    const pane = byId(`${choices.tab}-pane`);
    const open = all("[data-section]", pane).filter((element) => !element.closest(".folded") || choices[`open.${element.dataset.section}`]);
    const state = (element) => (sections[element.dataset.section] ??= {});
    const ask = (element) => {
      Object.assign(state(element), { asked: wanted, token: ++token, awaited: true });
      set(`${element.dataset.section}-section`, { request: { choices, narrow: narrow(), token } });
      if (element.dataset.lane !== "slow") progress.watch();
    };
    const stale = open.filter((element) => state(element).asked !== wanted || state(element).awaited);
    const [first] = open;
    const refused = !stale.includes(first) && !state(first).answer?.ok;
    for (const element of open) element.toggleAttribute("data-stale", stale.includes(element) || refused || Boolean(state(element).answer?.failed));
    pane.toggleAttribute("data-blank", Boolean(state(first).answer?.blank));
    pane.ariaBusy = stale.length > 0 && !refused;
    clearTimeout(timer);
    if (choices.tab === "data" && !window.dash_ag_grid) return loadGrid();
    if (stale.includes(first)) return state(first).awaited || ask(first);
    const file = substance(Object.fromEntries(Object.entries(choices).filter(([name]) => name.startsWith("data."))));
    if (file !== named) set("file", { request: choices });
    named = file;
    if (refused || !stale.length) return;
    // Let the first cards be painted before the heavier ones start.
    if (!settled) return (timer = setTimeout(() => requestAnimationFrame(() => redraw(true)), 60));
    const quick = stale.filter((element) => element.dataset.lane !== "slow");
    const lane = quick.length ? quick : stale;
    if (!lane.some((element) => state(element).awaited)) ask(lane.find((element) => element.closest(".folded")) ?? lane[0]);
  }

  function loadGrid() {
    const script = byId("grid-script");
    script.onload = () => redraw();
    if (!script.src) script.src = script.dataset.src;
  }

  function retry() {
    dismiss();
    for (const state of Object.values(sections)) state.asked = undefined;
    redraw();
  }

  function dismiss() {
    trouble("");
    if (!byId("notice").childElementCount) return;
    set("notice", { nodes: [] });
    for (const box of all("textarea")) box.value = box.dataset.drawn;
  }

  function trouble(text, retriable = false) {
    byId("trouble").replaceChildren();
    if (!text) return;
    const button = Object.assign(document.createElement("button"), { className: "action", type: "button" });
    button.textContent = retriable ? "Try again" : "Dismiss";
    button.dataset.change = JSON.stringify({ [retriable ? "page.retry" : "page.dismiss"]: true });
    byId("trouble").append(Object.assign(document.createElement("p"), { textContent: text }), button);
  }

  function answered(id, answer) {
    const state = sections[id];
    if (state?.token !== answer.token) return false;
    Object.assign(state, { awaited: false, answer });
    return true;
  }

  // A request fails if its worker is killed, or the server is restarted.
  function lost(retriable) {
    commands.length = 0;
    trouble("The server did not answer. Your choices are kept.", retriable);
  }

  // Dash calls this after every callback.
  function resolved({ inputs }, { error }) {
    const id = String(inputs[0].id).replace("-section", "");
    const state = sections[id];
    if (!error || !state?.awaited || inputs[0].property !== "request") return;
    answered(id, { ...state.answer, token: state.token, ok: false, failed: true });
    lost(true);
    redraw();
  }

  function start(given) {
    settings = given;
    const saved = JSON.parse(sessionStorage.getItem(SAVED));
    const sameStart = sessionStorage.getItem(`${SAVED}-start`) === given.choices["data.key"];
    sessionStorage.setItem(`${SAVED}-start`, given.choices["data.key"]);
    setTimeout(show, 0, (sameStart && saved) || given.choices); // by then Dash has found its callbacks
  }

  function shown(answer) {
    if (answered(answer.section, answer)) setTimeout(redraw);
  }

  addEventListener("click", ({ target }) => {
    const button = target.closest("[data-change], [data-tab], [data-open], #undo");
    if (!target.closest("#export > summary")) byId("export")?.removeAttribute("open");
    if (!button) return;
    const { change: patch, tab, open } = button.dataset;
    const card = patch && button.closest(".card, .headline, .sidebar");
    if (card) {
      // The button is about to be redrawn, so keep the keyboard's place near it.
      card.tabIndex = -1;
      card.focus({ preventScroll: true });
    }
    if (patch) change(JSON.parse(patch));
    else if (tab) dismiss(), change({ tab });
    else if (open) change({ [`open.${open}`]: !choices[`open.${open}`] });
    else undo();
  });
  addEventListener("change", ({ target }) => {
    const value = { checkbox: target.checked, number: target.valueAsNumber, range: target.valueAsNumber }[target.type] ?? target.value;
    if (target.dataset.choice && target.reportValidity()) choose(target.dataset.choice, value, target.dataset.resets);
  });
  addEventListener("input", ({ target }) => {
    if (target.matches(".count [type=range]")) target.previousElementSibling.value = target.value;
  });
  addEventListener("keydown", (event) => {
    const typing = event.target.matches("input:not([type=checkbox], [type=range]), textarea");
    if ((event.ctrlKey || event.metaKey) && event.key === "z" && !typing) undo();
    if (event.key === "Enter" && event.target.matches("textarea")) {
      event.preventDefault();
      event.target.blur();
      event.target.focus();
    }
    if (/^\S$/.test(event.key)) event.target.closest(".dash-dropdown-content")?.querySelector(".dash-dropdown-search")?.focus();
    if (event.key === "Escape") byId("export").removeAttribute("open");
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (step && event.target.dataset.tab) {
      const tabs = all("[data-tab]");
      const next = tabs.at((tabs.indexOf(event.target) + step) % tabs.length);
      next.click();
      next.focus();
    }
  });
  addEventListener("resize", () => choices && redraw());

  return {
    change,
    choose,
    command,
    isNewer,
    post,
    resolved,
    shown,
    start,
    trouble,
    get choices() { return choices; },
    get settings() { return settings; },
    get waiting() { return obeying || Object.entries(sections).some(([id, state]) => state.awaited && !document.querySelector(`[data-section="${id}"][data-lane="slow"]`)); },
  };
})();
