// A click on a chart's mark follows its link, and a lasso goes into the URL. Streamlit's own
// selections take a trip to the server, and give either clicks or a lasso, never both.
if (!window.semlensChartsReady) {
  window.semlensChartsReady = true;
  const MOST_CORNERS = 100;

  const linkOf = ({ data, customdata }) =>
    data.meta ? data.meta + encodeURIComponent(customdata) : customdata;

  const follow = ({ points, event }) => {
    const href = linkOf(points[0]);
    if (!href || event.button) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return void open(href);
    // As one of the page's own links, so that it scrolls and goes back as they do.
    const link = Object.assign(document.createElement("a"), { href });
    document.querySelector(".stMain .stHtml").append(link);
    link.click();
    link.remove();
  };

  const setLasso = (outline) => {
    const url = new URL(location);
    if ((url.searchParams.get("lasso") ?? "") === outline) return;
    if (outline) url.searchParams.set("lasso", outline);
    else url.searchParams.delete("lasso");
    history.replaceState(history.state, "", url);
    dispatchEvent(new PopStateEvent("popstate"));
  };

  const lassoed = (selection) => {
    if (!selection?.lassoPoints) return;
    const { x, y } = selection.lassoPoints;
    const step = Math.ceil(x.length / MOST_CORNERS);
    const corners = x.flatMap((_, at) => (at % step ? [] : [x[at], y[at]]));
    setLasso(corners.map((value) => Number(value.toPrecision(5))).join("_"));
  };

  const handlers = {
    plotly_click: follow,
    plotly_selected: lassoed,
    plotly_deselect: () => setLasso(""),
    plotly_hover: ({ points, event }) =>
      event.target?.closest?.(".js-plotly-plot")?.toggleAttribute("data-opens", !!linkOf(points[0])),
    plotly_unhover: () => document.querySelector("[data-opens]")?.removeAttribute("data-opens"),
  };

  // Streamlit makes a new chart for new data, so each is met as the pointer comes to it.
  document.addEventListener("pointerover", (event) => {
    const chart = event.target.closest?.(".js-plotly-plot");
    for (const [name, handler] of Object.entries(chart?.on ? handlers : {})) {
      chart.removeListener(name, handler);
      chart.on(name, handler);
    }
  });
}
