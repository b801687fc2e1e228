// Brings the newest message into view, tells a screen reader, and returns the cursor to the reply box.
// `given` comes from frame.py. Streamlit drops a script that holds a less-than sign.
document.documentElement.lang = given.language;

let speaker = document.getElementById("speaker");
if (!speaker) {
  speaker = Object.assign(document.createElement("div"), { id: "speaker", className: "unseen", ariaLive: "polite" });
  document.body.append(speaker);
}

const reveal = () => {
  const pressing = document.querySelector(".st-key-stopping, .st-key-problem .problem");
  // A message is shown from its top, because a long one may open with urgent advice.
  (pressing ?? document.querySelector(".newest"))?.scrollIntoView({ block: pressing ? "center" : "start" });
};

const settle = () => {
  speaker.textContent = document.querySelector(".newest")?.innerText ?? "";
  // On a touch screen the keyboard would cover the question.
  if (given.focus && matchMedia("(pointer: fine)").matches && !document.activeElement?.matches("input, textarea")) {
    document.querySelector("textarea:enabled")?.focus({ preventScroll: true });
  }
};

// The controls below the message are drawn a little later, and make the page longer.
window.guiding?.forEach(clearTimeout);
window.guiding = [setTimeout(reveal, 0), setTimeout(reveal, 150), setTimeout(reveal, 450), setTimeout(settle, 500)];
