// Links that stay in this visit, the reader's place, unsaved notes and tooltips.
// Streamlit runs this on every page change.
if (!window.semlensReady) {
  window.semlensReady = true;

  const main = () => document.querySelector(".stMain");
  const PATIENCE = 30000;
  const READER_ACTS = ["wheel", "touchmove", "keydown", "pointerdown"];

  const until = async (holds) => {
    const end = Date.now() + PATIENCE;
    while (!holds() && Date.now() < end) await new Promise((go) => setTimeout(go, 30));
  };

  // A note is saved when its field is left, and also after a pause, since Back leaves no field.
  let noteWasEdited = false;
  let pause;
  const editor = () => document.querySelector(".st-key-note-editor");
  document.addEventListener("input", ({ target }) => {
    if (!editor()?.contains(target)) return;
    noteWasEdited = true;
    clearTimeout(pause);
    if (target !== editor().querySelector("textarea")) return;
    const submit = { key: "Enter", ctrlKey: true, bubbles: true };
    pause = setTimeout(() => target.dispatchEvent(new KeyboardEvent("keydown", submit)), 700);
  });
  const noteIsHandled = () => {
    const handled = JSON.parse(editor()?.querySelector("[data-handled]")?.dataset.handled ?? "[]");
    const fields = editor()?.querySelectorAll('textarea, input[type="text"]') ?? [];
    return [...fields].every((field) => handled.includes(field.value));
  };
  const failure = () => editor()?.querySelector(".notice:is(.caution, .error)");
  // Until the reader moves on, since parts above it may still be drawn and push it out of sight.
  const keepFailureInView = () => {
    const observer = new ResizeObserver(() => failure()?.scrollIntoView({ block: "center" }));
    observer.observe(document.querySelector(".stMainBlockContainer"));
    for (const type of [...READER_ACTS, "popstate"]) {
      addEventListener(type, () => observer.disconnect(), { capture: true, once: true });
    }
  };
  // Waits for the save, and stays on the page if it failed.
  const afterTheNote = async (leave) => {
    noteWasEdited = false;
    await until(noteIsHandled);
    if (failure()) keepFailureInView();
    else leave();
  };

  // The reader's place on each view, for Back and Forward.
  const places = new Map();
  const heading = () => main().querySelector("h1")?.textContent;
  const placeNow = () => ({ top: main().scrollTop, heading: heading() });
  let returningTo = null;
  document.addEventListener("scroll", ({ target }) => {
    if (target === main() && returningTo === null) places.set(location.href, placeNow());
  }, true);
  for (const type of READER_ACTS) {
    document.addEventListener(type, () => (returningTo = null), { passive: true });
  }
  const isDrawn = () =>
    document.querySelector('.stApp[data-test-script-state="notRunning"]') &&
    !main().querySelector('[data-stale="true"], [data-testid$="Skeleton"]');
  addEventListener("popstate", async (event) => {
    const href = location.href;
    const place = event.isTrusted && places.get(href);
    returningTo = place ? href : null;
    // The page grows and shifts while it is drawn, so the place is held until it is complete.
    await until(() => {
      if (returningTo !== href) return true;
      if (heading() !== place.heading) return false;
      main().scrollTo(0, place.top);
      return isDrawn() && Math.abs(main().scrollTop - place.top) < 2;
    });
    if (returningTo === href) returningTo = null;
  });

  // A plain link would reload the app. Streamlit follows the browser's history instead.
  const follow = (href, fromMenu) => {
    history.pushState({}, "", href);
    dispatchEvent(new PopStateEvent("popstate"));
    // On a phone the sidebar covers the page that was asked for.
    if (fromMenu && innerWidth < 768) {
      document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
    }
    main().scrollTo(0, 0);
    main().focus();
  };

  // By selection, since the clipboard's own interface is closed to frames and to plain HTTP.
  const copyLink = (button) => {
    const url = new URL(location.href);
    if (!url.searchParams.has("dataset")) url.searchParams.set("dataset", button.dataset.dataset);
    const field = Object.assign(document.createElement("textarea"), { value: url.href });
    button.after(field);
    field.select();
    const isCopied = document.execCommand("copy");
    field.remove();
    button.focus();
    button.textContent = isCopied ? "Copied" : "Not copied";
    setTimeout(() => (button.textContent = "Copy link"), 2000);
  };

  document.addEventListener("click", (event) => {
    const within = (selector) => event.target.closest?.(selector);
    if (within(".stHtml .skip")) main().focus();
    if (within(".stHtml .copy-link")) copyLink(within(".copy-link"));
    const step = within(".st-key-pager button");
    if (step && noteWasEdited) {
      event.stopPropagation();
      afterTheNote(() => step.click());
    }
    const link = within('.stHtml a[href^="./"]');
    if (!link || event.button || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const fromMenu = Boolean(link.closest(".pages"));
    if (noteWasEdited) afterTheNote(() => follow(link.href, fromMenu));
    else follow(link.href, fromMenu);
  }, true);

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
