// The Dash component for HTML that the server has written and escaped.
window.regression_pca = {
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
};
