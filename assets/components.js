// Two small Dash components, and a repair to one of Dash's own.
window.regression_pca = {
  // HTML that the server has written and escaped.
  Markup({ id, html, className }) {
    const element = React.useRef();
    React.useLayoutEffect(() => {
      // Writing the HTML drops the focus, so hand it back to the same menu.
      const focused = element.current.contains(document.activeElement) && document.activeElement.dataset.choice;
      element.current.innerHTML = html;
      if (focused) element.current.querySelector(`[data-choice="${CSS.escape(focused)}"]`)?.focus();
    }, [html]);
    return React.createElement("div", { id, className, ref: element });
  },

  // The browser's own input, whose changes page.js hears. Dash's checklist and slider fail screen readers.
  NativeInput({ attributes: { type, ...attributes }, value }) {
    const element = React.useRef();
    React.useLayoutEffect(() => {
      const input = element.current;
      const beingTyped = input === document.activeElement && input.dataset.drawn === String(value) && type !== "checkbox";
      if (!beingTyped) input[type === "checkbox" ? "checked" : "value"] = value;
      input.dataset.drawn = value;
    });
    return React.createElement(type ? "input" : "textarea", { ...attributes, type, ref: element });
  },
};

// Dash's menu takes its tab stop from an input that is hidden from screen readers, and is not named by its label.
new MutationObserver(() => {
  for (const menu of document.querySelectorAll(".dash-dropdown[aria-labelledby], .dash-dropdown:not([role])")) {
    menu.removeAttribute("aria-labelledby");
    Object.assign(menu, { role: "combobox", tabIndex: 0 });
  }
}).observe(document.body, { childList: true, subtree: true });
