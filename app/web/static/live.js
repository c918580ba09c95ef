// Keeps the page current. The server renders it all; this fetches it again and changes only what differs,
// so focus and a screen reader's place stay where they are.
"use strict";

const EVERY_MS = 2000;
const PATIENCE_MS = 8000; // Longer than a database that hangs can hold the server up.
const SAID_MS = 20000;
// The page's language, in the browser's own regional form if it has one, which settles the 12 or 24 hour clock.
const { lang } = document.documentElement;
const LOCALE = navigator.languages.find((tag) => tag.split("-")[0] === lang) ?? lang;

const live = document.getElementById("live");
const lost = document.getElementById("lost");
let heardAt = new Date();
let asked = 0;
let shown = 0;
let forgetSaid;

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function sentence(name, values = {}) {
  return document.body.getAttribute(`data-${name}`).replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

function localTime(moment) {
  const today = moment.toDateString() === new Date().toDateString();
  const year = moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  const second = moment > new Date() ? undefined : "2-digit";
  const parts = today ? { second } : { year, month: "short", day: "numeric" };
  return moment.toLocaleString(LOCALE, { hour: "numeric", minute: "2-digit", ...parts });
}

function localise(root) {
  for (const time of root.querySelectorAll("time")) time.textContent = localTime(new Date(time.dateTime));
}

// What is inside an element marked data-keep belongs to the scripts, and is left alone.
function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) return setText(old, fresh.textContent);
  if (old.hasAttribute("data-keep")) return;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && name !== "open") old.setAttribute(name, value);
  }
  const unused = [...old.childNodes];
  const pairs = [...fresh.childNodes].map((child) => {
    const at = unused.findIndex((node) => node.nodeName === child.nodeName && node.id === child.id);
    return [at < 0 ? null : unused.splice(at, 1)[0], child];
  });
  for (const node of unused) node.remove();
  let next = old.firstChild;
  for (const [match, child] of pairs) {
    // Moving an element would drop its focus, so the others move around it.
    if (match?.contains(document.activeElement)) next = match;
    if (match && match === next) next = next.nextSibling;
    else old.insertBefore(match ?? child, next);
    if (match) patch(match, child);
  }
}

function news() {
  const parts = [...live.querySelectorAll("[data-announce]")].map((part) => part.textContent);
  return parts.join(" ").replace(/\s+/g, " ").trim();
}

function buttons() {
  return [...live.querySelectorAll("#answers b")].map((label) => label.textContent).join();
}

function show(page) {
  const [before, buttonsBefore] = [news(), buttons()];
  const wasAlarm = live.querySelector(".banner.alarm");
  localise(page);
  patch(live, page.getElementById("live"));
  document.documentElement.lang = page.documentElement.lang;
  if (document.title !== page.title) document.title = page.title;
  if (news() !== before) setText(document.getElementById("announcer"), news());
  if (news() !== before || buttons() !== buttonsBefore) say(""); // It was about the page as it stood.
  globalThis.updateSound?.();
  if (!wasAlarm && live.querySelector(".banner.alarm")) scrollTo(0, 0);
  heardAt = new Date();
  setText(lost, "");
}

function say(words) {
  const said = document.getElementById("said");
  if (said) setText(said, words);
  clearTimeout(forgetSaid);
  if (words) forgetSaid = setTimeout(say, SAID_MS, "");
}

// Without the server only danger stays as it was. The next page that arrives puts the rest back.
function showLost() {
  setText(lost, sentence("lost", { time: localTime(heardAt) }));
  for (const part of live.querySelectorAll(":is(.banner, .card):not(.alarm)")) {
    part.classList.remove("clear", "warning");
    part.classList.add("unsure");
    part.querySelector(".icon")?.remove();
    for (const state of part.querySelectorAll("#headline, .state")) setText(state, sentence("unknown"));
    for (const detail of part.querySelectorAll("p:not([id], :has(.state))")) detail.remove();
  }
  const alarm = live.querySelector(".banner.alarm h2");
  document.title = [sentence("lost-title"), alarm?.textContent, "Hearthwatch"].filter(Boolean).join(" · ");
}

// Gives the page that the server answered with, or nothing if it did not.
async function load(address, method = "GET") {
  const turn = ++asked;
  try {
    const response = await fetch(address, { method, signal: AbortSignal.timeout(PATIENCE_MS) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (page.querySelector("form.sign-in")) return location.reload();
    const said = page.getElementById("said")?.textContent;
    if (turn > shown) show(page);
    shown = Math.max(shown, turn);
    return { said };
  } catch {
    if (turn > shown) showLost();
  }
}

async function refresh() {
  const { address } = live.dataset; // A link's page has none once its alarm has ended.
  if (address && (await load(address))) globalThis.drawCharts?.();
}

async function keepRefreshing() {
  await refresh();
  setTimeout(keepRefreshing, EVERY_MS);
}

live.addEventListener("submit", async (event) => {
  if (event.target.id !== "answers") return;
  event.preventDefault();
  const answer = await load(event.submitter.formAction, "POST");
  say(answer?.said ?? sentence("unanswered"));
});

// A phone that wakes must not pass off what it showed hours ago as the present.
function wake() {
  if (document.hidden || !live.dataset.address) return;
  if (new Date() - heardAt > PATIENCE_MS) showLost();
  refresh();
}

document.addEventListener("visibilitychange", wake);
addEventListener("pageshow", (event) => event.persisted && wake());

// What came of a press is said once, and not again at a reload.
if (/[?&]said=/.test(location.search)) {
  history.replaceState(null, "", live.dataset.address);
  forgetSaid = setTimeout(say, SAID_MS, "");
}

localise(live);
setTimeout(keepRefreshing, EVERY_MS);
globalThis.drawCharts?.();
