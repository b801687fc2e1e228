// Brings the newest message into view, tells a screen reader, and returns the cursor to the reply box.
// `given` comes from frame.py. Streamlit drops a script that holds a less-than sign.
document.documentElement.lang = given.language;
if (given.unmark) document.cookie = `${given.unmark}=; path=/; max-age=0`;

let speaker = document.getElementById("speaker");
if (!speaker) {
  speaker = Object.assign(document.createElement("div"), { id: "speaker", className: "unseen", ariaLive: "polite" });
  document.body.append(speaker);
  // `streamlit run` sends no such header.
  document.head.append(Object.assign(document.createElement("meta"), { name: "referrer", content: "strict-origin" }));
  addEventListener("click", ({ target }) => {
    const file = target.closest?.("button.download")?.dataset;
    if (!file) return;
    const bytes = Uint8Array.from(atob(file.content), (letter) => letter.charCodeAt(0));
    const href = URL.createObjectURL(new Blob([bytes], { type: "text/plain;charset=utf-8" }));
    Object.assign(document.createElement("a"), { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 30000);
  });
}

const reveal = () => {
  const pressing = document.querySelector(".st-key-stopping, .st-key-withdrawing, .st-key-problem .problem");
  // A message is shown from its top, because a long one may open with urgent advice.
  (pressing ?? document.querySelector(".newest"))?.scrollIntoView({ block: pressing ? "center" : "start" });
};

const settle = () => {
  speaker.textContent = document.querySelector(".newest")?.innerText ?? "";
  const confirming = document.querySelector(":is(.st-key-stopping, .st-key-withdrawing) button");
  if (confirming) return confirming.focus({ preventScroll: true });
  // On a touch screen the keyboard would cover the question.
  if (given.focus && matchMedia("(pointer: fine)").matches && !document.activeElement?.matches("input, textarea")) {
    document.querySelector("textarea:enabled")?.focus({ preventScroll: true });
  }
};

// The controls below the message are drawn a little later, and make the page longer.
window.guiding?.forEach(clearTimeout);
window.guiding = [setTimeout(reveal, 0), setTimeout(reveal, 150), setTimeout(reveal, 450), setTimeout(settle, 500)];
