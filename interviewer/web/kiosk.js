// Clears a shared screen: after the end, when idle, when the connection is lost, and when the tablet has slept.
// It needs no server for that. `given` comes from kiosk.py. Streamlit drops a script that holds a less-than sign.
const AFTER_THE_END = 30, WARNING = 20, LONGEST_WAIT = 600, PING = 2;
const ALERT = 60, ALERT_LETTERS_A_SECOND = 10;

const home = location.origin + location.pathname + given.home;
const find = (selector) => document.querySelector(selector);
const make = (name, properties) => Object.assign(document.createElement(name), properties);
const words = () => given.words[document.documentElement.lang.split("-")[0].toLowerCase()] ?? given.words.en;
// The other clocks stand still while a device sleeps.
const now = () => Date.now() / 1000;
const answers = () =>
  fetch(new URL("_stcore/health", home), { cache: "no-store", signal: AbortSignal.timeout?.(10000) })
    .then((response) => response.ok, () => false);

let moment, alertText, alertUntil, slept, cleared;
let touched = now(), waited = now(), heard = now(), ticked = now();

const blank = () => {
  cleared = true;
  const note = make("p", { id: "cleared", role: "status", textContent: words().cleared });
  note.style.cssText = "margin: 3rem 1rem; font: 1.2rem sans-serif; text-align: center";
  document.body.replaceChildren(note);
};

// A new page has a new session and an empty undo list. Without a server it would be the browser's error page.
const goHome = async () => ((await answers()) ? location.replace(home) : setTimeout(goHome, PING * 1000));

const clear = () => {
  if (cleared) return;
  blank();
  goHome();
};

const warn = (seconds, lost) => {
  const kind = lost ? "lost" : "there";
  if (find("#still-there")?.dataset.kind !== kind) {
    find("#still-there")?.remove();
    const box = make("div", { id: "still-there" });
    box.dataset.kind = kind;
    box.append(make("p", { role: "alert", textContent: words()[kind] }), make("p", { role: "timer" }));
    if (!lost) box.append(make("button", { className: "own", textContent: words().here }));
    document.body.append(box);
  }
  find("#still-there [role=timer]").textContent = words().countdown.replace("{seconds}", Math.ceil(seconds));
};

const tick = () => {
  if (cleared) return;
  const time = now(), finished = find(".st-key-ending, .st-key-notice");
  const personal = !find(".st-key-welcome") || find(".invited");
  const shown = [find(".conversation")?.dataset.turn, !finished, !personal].join();
  slept = personal && (slept || Math.abs(time - ticked) > given.lost);
  ticked = time;
  if (!personal) heard = time;
  if (shown !== moment || !personal) [moment, touched] = [shown, time];
  if (find(".conversation .waiting") && touched + LONGEST_WAIT > time) waited = time;

  const urgent = Array.from(document.querySelectorAll(".alert"), (alert) => alert.textContent).join();
  if (urgent !== alertText) {
    [alertText, alertUntil] = [urgent, urgent ? time + ALERT + urgent.length / ALERT_LETTERS_A_SECOND : 0];
  }

  const allowed = finished ? Math.min(given.idle, AFTER_THE_END) : given.idle;
  const idleAt = Math.max(touched, waited) + allowed, lostAt = slept ? 0 : heard + PING + given.lost;
  const left = Math.max(Math.min(idleAt, lostAt), alertUntil) - time;
  if (0 >= left) clear();
  else if (left > Math.min(WARNING, allowed / 2)) find("#still-there")?.remove();
  else warn(left, slept || time - heard > 2 * PING);
};

const notice = (event) => {
  // The first touch after a sleep may be the next person's.
  tick();
  if (event.type === "click" && event.target.closest?.(".st-key-turn-last-again button")) return clear();
  // If the warning went at the press, the release would land on whatever lies under it.
  if (event.type !== "click" && event.type !== "keydown" && event.target.closest?.("#still-there")) return;
  touched = now();
  tick();
};

const ping = async () => {
  if (cleared) return;
  const connected = () => find("[data-test-connection-state]")?.dataset.testConnectionState === "CONNECTED";
  const personal = !find(".st-key-welcome") || find(".invited");
  if (personal && (await answers()) && connected()) heard = now();
  setTimeout(ping, PING * 1000);
};

const forgetTyping = () => {
  for (const box of document.querySelectorAll("input, textarea")) {
    for (const [name, value] of [["autocomplete", "off"], ["autocorrect", "off"], ["spellcheck", "false"]]) {
      box.setAttribute(name, value);
    }
  }
};

if (!window.kioskGuarded) {
  window.kioskGuarded = true;
  history.replaceState(null, "", home);
  document.cookie = `${given.cookie}; path=/; max-age=86400; samesite=lax`;
  for (const type of ["pointerdown", "click", "keydown", "input", "wheel", "touchmove"]) {
    addEventListener(type, notice, { capture: true, passive: true });
  }
  document.addEventListener("visibilitychange", tick);
  // The back-forward cache keeps a page as it was left.
  addEventListener("pagehide", blank);
  addEventListener("pageshow", (event) => event.persisted && goHome());
  new MutationObserver(forgetTyping).observe(document.body, { childList: true, subtree: true });
  setInterval(tick, 250);
  ping();
}
