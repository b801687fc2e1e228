// Follows links between staff pages without loading the app again: Streamlit runs the page at each move through the
// history. Streamlit drops a script that holds a less-than sign.
if (!window.staffLinks) {
  window.staffLinks = true;
  document.addEventListener("click", (event) => {
    if (event.target.closest("[data-print]")) return window.print();
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    const row = getSelection().isCollapsed ? event.target.closest("tr.opens") : null;
    const link = event.target.closest("a[href]") ?? row?.querySelector("a[href]");
    if (link?.origin !== location.origin || link.pathname !== location.pathname) return;
    event.preventDefault();
    // An action opens a dialog over the same page, and is no place to come back to.
    if ("action" in link.dataset) {
      history.replaceState({}, "", link.href);
    } else {
      history.pushState({}, "", link.href);
      document.querySelector(".stMain")?.scrollTo(0, 0);
    }
    dispatchEvent(new PopStateEvent("popstate"));
  });
  // What has just happened is told at the top, wherever the page was scrolled to.
  let shown;
  new MutationObserver(() => {
    const told = document.querySelector(".st-key-told .notice, .st-key-making .notice.done");
    if (told && told !== shown) document.querySelector(".stMain")?.scrollTo(0, 0);
    shown = told;
  }).observe(document.body, { childList: true, subtree: true });
}
