// The server draws everything. This script swaps in the parts that it streams, posts forms
// without leaving the page, and lets a key press a button.

const notice = document.getElementById("notice");
const streamed = document.querySelector("[data-stream]");
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const RECONNECTING = "The server does not answer. Trying again…";

function say(text) {
  if (notice.textContent !== text) notice.textContent = text; // A screen reader repeats every change.
}

// show replaces a part, and keeps the reader's place in it.
const shown = new Map();
function show(id, html) {
  const part = document.getElementById(id);
  if (shown.get(id) === html) return;
  shown.set(id, html);
  const focused = part.contains(document.activeElement);
  const name = (details) => details.querySelector("summary").textContent;
  const open = new Set([...part.querySelectorAll("details[open]")].map(name));
  const offsets = [...part.querySelectorAll(".scroll")].map((box) => [box.scrollLeft, box.scrollTop]);
  part.innerHTML = html;
  for (const details of part.querySelectorAll("details")) details.open ||= open.has(name(details));
  if (id !== "turn") part.querySelectorAll(".scroll").forEach((box, i) => box.scrollTo(...(offsets[i] ?? [0, 0])));
  if (focused) part.focus({ preventScroll: true });
  if (id === "turn" && part.getBoundingClientRect().top < 0 && focused) part.scrollIntoView();
}

// A hidden tab lets go of its stream: browsers allow few to one server, and its question is then free for others.
let stream, retry;
function listen() {
  stream?.close();
  clearTimeout(retry);
  if (document.hidden) return;
  stream = new EventSource(streamed.dataset.stream);
  stream.onopen = () => notice.textContent === RECONNECTING && say("");
  stream.onmessage = ({ data }) => Object.entries(JSON.parse(data)).forEach(([id, html]) => show(id, html));
  stream.onerror = () => {
    stream.close();
    retry = setTimeout(async () => {
      const response = await fetch("answers", { method: "HEAD" }).catch(() => null);
      if (response?.status === 403) return location.reload(); // The link has been revoked, and the page says so.
      say(RECONNECTING);
      listen();
    }, 1000);
  };
}
if (streamed) {
  document.addEventListener("visibilitychange", listen);
  listen();
}

// post sends a form. An answer names its question, so it can be sent again until a server takes it.
async function post(form, body) {
  for (;;) {
    try {
      const response = await fetch(form.action, { method: "POST", body, redirect: "live" in form.dataset ? "manual" : "follow" });
      if (response.status < 502 || !("again" in form.dataset)) return response;
    } catch (error) {
      if (!("again" in form.dataset)) throw error;
    }
    say(RECONNECTING);
    await pause(500);
  }
}

// Forms that are marked live change only what the stream shows. The others lead to another page.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  say("");
  try {
    const fields = new FormData(form, event.submitter);
    const response = await post(form, form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields));
    if (response.redirected) {
      location.assign(response.url);
    } else if (response.type !== "opaqueredirect") {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      say(page.getElementById("refusal")?.textContent.trim() ?? `The server said: ${response.status}.`);
    }
  } catch {
    say("The server does not answer.");
  }
  form.ariaBusy = null;
});

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const button = document.querySelector(`button[aria-keyshortcuts~="${CSS.escape(event.key.toLowerCase())}"]`);
  if (button) {
    event.preventDefault();
    button.click();
  }
});

// Browsers offer the clipboard only over HTTPS and on this machine, so the link is also shown.
document.getElementById("share")?.addEventListener("click", async () => {
  const link = location.href;
  say(`Anyone with this link can answer: ${link}`);
  await navigator.clipboard?.writeText(link).then(() => say(`Copied. Anyone with this link can answer: ${link}`), () => {});
});
