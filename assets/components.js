// The page's own Dash components. What a callback sends is a tree of [kind, properties, ...children], drawn by React
// alone: as Dash components, each node would make Dash look at every other, which took longer than drawing the charts.
window.regression_pca = (() => {
  const { createElement: element, memo, useEffect, useLayoutEffect, useRef, useState } = React;

  function draw(node) {
    if (!Array.isArray(node)) return node;
    const [kind, properties, ...children] = node;
    return element(kinds[kind] ?? kind, properties, ...children.map(draw));
  }
  const drawAll = (nodes) => nodes.map((node, at) => element(React.Fragment, { key: node[1]?.id ?? at }, draw(node)));

  function Page({ settings, children }) {
    useEffect(() => page.start(settings), []);
    return element("div", { id: "page" }, children);
  }

  const Slot = ({ id, className, role, nodes }) => element("div", { id, className, role }, drawAll(nodes ?? []));

  // `cards` holds only those that have changed.
  function Section({ name, lane, frames, cards, shown }) {
    const latest = useRef({});
    Object.assign(latest.current, cards);
    useEffect(() => shown && page.shown(shown), [shown]);
    const framed = frames.map((frame) => element(Card, { key: frame.id, frame, nodes: latest.current[frame.id] }));
    return element("div", { className: "section", "data-section": name, "data-lane": lane }, framed);
  }

  const Card = memo(({ frame: { id, className, heading, title, how }, nodes }) => {
    const content = nodes ?? (title ? [["p", { className: "waiting" }, "Working…"]] : []);
    // The mathematics is typeset only once opened, as that loads 2 MB of script.
    const mathematics = element("div", null, element(dash_core_components.Markdown, { mathjax: true, children: how }));
    return element(
      title ? "section" : "div",
      { id, className, hidden: !content.length },
      title && element(heading, null, title),
      element("div", { className: "body" }, drawAll(content)),
      how && element(Fold, { title: "How this works", className: "how" }, mathematics),
    );
  });

  // What it holds is not drawn until it is first opened. The server may open it, but only the user closes it.
  function Fold({ title, className, open, children }) {
    const [clicked, setClicked] = useState(false);
    const opened = useRef(false);
    opened.current ||= Boolean(open);
    const summary = element("summary", { onClick: () => setClicked(true) }, title);
    return element("details", { className, open: opened.current }, summary, (opened.current || clicked) && children);
  }

  // HTML that the server has written and escaped.
  function Markup({ html, className }) {
    const box = useRef();
    useLayoutEffect(() => {
      // Writing the HTML drops the focus, so hand it back to the same menu.
      const focused = box.current.contains(document.activeElement) && document.activeElement.dataset.choice;
      box.current.innerHTML = html;
      if (focused) box.current.querySelector(`[data-choice="${CSS.escape(focused)}"]`)?.focus();
    }, [html]);
    return element("div", { className, ref: box });
  }

  // The browser's own input, whose changes page.js hears. Dash's checklist and slider fail screen readers.
  function Input({ type, value, ...attributes }) {
    const box = useRef();
    useLayoutEffect(() => {
      const input = box.current;
      const beingTyped = input === document.activeElement && input.dataset.drawn === String(value) && type !== "checkbox";
      const property = type === "checkbox" ? "checked" : "value";
      if (!beingTyped && !page.isNewer(input.dataset.choice, input[property])) input[property] = value;
      input.dataset.drawn = value;
    });
    return element(type ? "input" : "textarea", { ...attributes, type, ref: box });
  }

  // Dash's dropdown. A value that the user picks holds until the server draws the menu again, and a search until it ends.
  function Menu(given) {
    const [, refresh] = useState();
    const menu = useRef({}).current; // the dropdown holds on to its first setProps, so that reads everything from here
    if (menu.dropdown !== given.dropdown) {
      const value = page.isNewer(given.choice, menu.value) ? menu.value : given.dropdown.value;
      Object.assign(menu, given, { value, own: menu.own?.search_value || value !== given.dropdown.value ? (menu.own ?? {}) : {} });
    }

    async function pick(value) {
      const before = JSON.stringify(page.choices);
      await page.choose(menu.choice, (menu.value = value) ?? "", menu.resets);
      const failed = menu.choice.startsWith("do.") && JSON.stringify(page.choices) === before;
      if (failed) refresh([(menu.value = menu.dropdown.value)]);
    }

    async function setProps(changes) {
      if ("value" in changes) pick(changes.value);
      if ("search_value" in changes) menu.own.search_value = changes.search_value;
      refresh({});
      if (!menu.search || !changes.search_value) return;
      const asked = { search: menu.search, text: changes.search_value, value: menu.value };
      const options = await page.post("columns", asked).catch(() => null);
      if (options && menu.own.search_value === asked.text) refresh((menu.own.options = options));
    }
    // The options that were drawn stay on offer: the dropdown would unpick a value that is not among them.
    const found = (menu.own.options ?? []).filter(({ value }) => !menu.dropdown.options.some((option) => option.value === value));
    const options = found.length ? [...menu.dropdown.options, ...found] : menu.dropdown.options;
    return element(dash_core_components.Dropdown, { ...menu.dropdown, ...menu.own, value: menu.value, options, setProps });
  }

  function Plot({ figure, height }) {
    const box = useRef();
    useLayoutEffect(() => charts.show(box.current, figure), [figure]);
    useLayoutEffect(() => charts.remove.bind(null, box.current), []);
    return element("div", { ref: box, style: { height } });
  }

  const kinds = { Fold, Markup, Input, Menu, Plot };
  return { Page, Section, Slot, Markup };
})();

// Dash's menu takes its tab stop from an input that is hidden from screen readers, and is not named by its label.
new MutationObserver(() => {
  for (const menu of document.getElementsByClassName("dash-dropdown")) {
    if (menu.role && !menu.hasAttribute("aria-labelledby")) continue;
    menu.removeAttribute("aria-labelledby");
    Object.assign(menu, { role: "combobox", tabIndex: 0 });
  }
}).observe(document.body, { childList: true, subtree: true });
