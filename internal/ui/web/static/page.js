// The server draws everything. This script swaps in the parts that it streams, posts forms
// without leaving the page, and lets a key press a button.

const notice = document.getElementById("notice");
const streamed = document.querySelector("[data-stream]");
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const RECONNECTING = "The server does not answer. Trying again…";
const CLOSED = "Elicit has been closed on the computer that serves this page. Every answer is kept.";

// One press is one answer. Buttons wake once their question could have been seen, and the second half of a
// double click is over. Both are in milliseconds.
const GLANCE = 250, DOUBLE_CLICK = 500;
let pressed = -Infinity;

function rest(part) {
  const buttons = part.querySelectorAll("button:enabled");
  for (const button of buttons) button.disabled = true;
  setTimeout(() => buttons.forEach((button) => (button.disabled = false)), Math.max(GLANCE, pressed + DOUBLE_CLICK - performance.now()));
}

function say(text) {
  if (notice.textContent !== text) notice.textContent = text; // A screen reader repeats every change.
}

// show replaces a part, and keeps the reader's place in it.
const shown = new Map();
function show(id, html) {
  const part = document.getElementById(id);
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html });
  if ((shown.get(id) ?? part.innerHTML) === fresh.innerHTML) return;
  shown.set(id, fresh.innerHTML);
  const focused = part.contains(document.activeElement);
  const name = (details) => details.querySelector("summary").textContent;
  const open = new Set([...part.querySelectorAll("details[open]")].map(name));
  const offsets = [...part.querySelectorAll(".scroll")].map((box) => [box.scrollLeft, box.scrollTop]);
  part.replaceChildren(fresh.content);
  if (id === "turn" || performance.now() < pressed + DOUBLE_CLICK) rest(part);
  for (const details of part.querySelectorAll("details")) details.open ||= open.has(name(details));
  if (id !== "turn") part.querySelectorAll(".scroll").forEach((box, i) => box.scrollTo(...(offsets[i] ?? [0, 0])));
  if (focused) part.focus({ preventScroll: true });
  if ("scroll" in part.dataset && html) part.scrollIntoView({ block: "nearest" });
  if (id === "turn" && part.getBoundingClientRect().top < 0 && focused) part.scrollIntoView();
}

// A hidden tab lets go of its stream: browsers allow few to one server, and its question is then free for others.
let stream, retry;
function listen() {
  stream?.close();
  clearTimeout(retry);
  if (document.hidden) return;
  stream = new EventSource(streamed.dataset.stream);
  stream.onopen = () => [RECONNECTING, CLOSED].includes(notice.textContent) && say("");
  stream.addEventListener("closed", () => say(CLOSED));
  stream.onmessage = ({ data }) => Object.entries(JSON.parse(data)).forEach(([id, html]) => show(id, html));
  stream.onerror = () => {
    stream.close();
    retry = setTimeout(async () => {
      const response = await fetch("answers", { method: "HEAD" }).catch(() => null);
      if (response?.status === 403) return location.reload(); // The link has been revoked, and the page says so.
      if (!response && notice.textContent !== CLOSED) say(RECONNECTING);
      listen();
    }, 1000);
  };
}
if (streamed) {
  document.addEventListener("visibilitychange", listen);
  listen();
}

// An open tab says so, in view or not. That holds its name, and keeps a server of one session up.
if ("session" in document.body.dataset) {
  const tab = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const report = (state) => navigator.sendBeacon("tab", new URLSearchParams({ tab, state }));
  setInterval(report, 30_000, "open");
  addEventListener("pageshow", () => report("open"));
  addEventListener("pagehide", () => report("closed"));

  // Joining and leaving load a page, and the browser's other tabs then follow.
  const others = new BroadcastChannel(new URL(".", location).pathname);
  others.onmessage = () => (report("open"), streamed && listen());
  others.postMessage("loaded");
}

// post sends a form. An answer names its question, so it can be sent again until a server takes it.
async function post(form, body) {
  for (;;) {
    try {
      const response = await fetch(form.action, { method: "POST", body, redirect: "live" in form.dataset ? "manual" : "follow" });
      if (response.status < 502 || !("again" in form.dataset)) return say(""), response;
    } catch (error) {
      if (!("again" in form.dataset)) throw error;
    }
    say(RECONNECTING);
    await pause(500);
  }
}

// A live form changes only what the stream shows, and one with an "into" gets a part of the page back. The others lead to another page.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post" || event.submitter?.name === "download") return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  pressed = performance.now();
  say("");
  const edits = form.edits;
  try {
    const fields = new FormData(form, event.submitter);
    const response = await post(form, form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields));
    if (response.redirected) {
      location.assign(response.url);
    } else if (response.type !== "opaqueredirect") {
      const html = await response.text();
      const refusal = new DOMParser().parseFromString(html, "text/html").getElementById("refusal");
      if (refusal || !form.dataset.into || response.status > 500) say(refusal?.textContent.trim() ?? `The server said: ${response.status}.`);
      else if (edits === form.edits) show(form.dataset.into, html);
    }
  } catch {
    say("The server does not answer, or the file has changed since it was chosen. Try again.");
  }
  form.ariaBusy = null;
  if (edits !== form.edits) refresh(form);
});

// A server takes only so many fields, so a grid's cells go as one.
document.addEventListener("formdata", ({ formData }) => formData.has("cell") && formData.set("cell", formData.getAll("cell").filter(Boolean)), true);

// What a form shows always belongs to what it holds: a change reads the files again, or takes the old result away.
function refresh(form) {
  const again = form.querySelector("[name=preview]");
  if (again && [...form.querySelectorAll("[type=file]")].some((input) => input.value)) form.requestSubmit(again);
  else show(form.dataset.into, "");
}

document.addEventListener("change", ({ target }) => {
  const form = target.form;
  if (!form?.dataset.into || target.name === "session") return;
  form.edits = (form.edits ?? 0) + 1;
  if (target.type === "file") show(form.dataset.into, ""); // Its corrections were for another file.
  refresh(form);
});

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=checkbox]), select")) return;
  const button = document.querySelector(`button[aria-keyshortcuts~="${CSS.escape(event.key.toLowerCase())}"]`);
  if (button) {
    event.preventDefault();
    button.click();
  }
});

// Only a tab that came from the front page knows its link, which opens every session.
const front = [location.href, document.referrer].find((link) => link.startsWith(`${location.origin}/home/`));
if (front && !document.getElementById("refusal")) sessionStorage.home = new URL(".", front).href;
if (sessionStorage.home) {
  for (const way of document.querySelectorAll("[data-home]")) {
    way.setAttribute(way.matches("form") ? "action" : "href", sessionStorage.home + way.dataset.home);
    way.hidden = false;
  }
}
document.getElementById("back")?.addEventListener("click", () => history.back());

// Browsers offer the clipboard only over HTTPS and on this machine, so the link is also shown.
document.getElementById("share")?.addEventListener("click", async (event) => {
  const link = new URL(event.currentTarget.dataset.link, location).href;
  say(`Anyone with this link can answer: ${link}`);
  await navigator.clipboard?.writeText(link).then(() => say(`Copied. Anyone with this link can answer: ${link}`), () => {});
});
