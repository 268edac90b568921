// Links that stay in this visit, and tooltips. Streamlit runs this on every page change.
if (!window.semlensReady) {
  window.semlensReady = true;

  const main = () => document.querySelector(".stMain");

  // A plain link would reload the app. Streamlit follows the browser's history instead.
  document.addEventListener("click", (event) => {
    if (event.target.closest?.(".stHtml .skip")) main().focus();
    const link = event.target.closest?.('.stHtml a[href^="./"]');
    if (!link || event.button || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState({}, "", link.href);
    dispatchEvent(new PopStateEvent("popstate"));
    // On a phone the sidebar covers the page that was asked for.
    if (link.closest(".pages") && innerWidth < 768) {
      document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
    }
    main().scrollTo(0, 0);
    main().focus();
  });

  const bubble = document.createElement("div");
  bubble.className = "semlens-tip";
  bubble.setAttribute("role", "tooltip");
  bubble.hidden = true;
  document.body.append(bubble);

  const explain = (event) => {
    const owner = event.target.closest?.(".stHtml [data-tip]");
    bubble.hidden = !owner;
    if (!owner) return;
    bubble.textContent = owner.dataset.tip;
    bubble.style.fontFamily = getComputedStyle(document.querySelector(".stApp")).fontFamily;
    bubble.style.left = "0";
    const box = owner.getBoundingClientRect();
    const left = Math.min(box.left, innerWidth - bubble.offsetWidth - 8);
    const above = box.top - bubble.offsetHeight - 6;
    bubble.style.left = `${Math.max(8, left)}px`;
    bubble.style.top = `${above > 0 ? above : box.bottom + 6}px`;
  };
  const hide = () => (bubble.hidden = true);
  document.addEventListener("pointerover", explain);
  document.addEventListener("focusin", explain);
  document.addEventListener("scroll", hide, true);
  document.addEventListener("keydown", hide);
  addEventListener("popstate", hide);
}
