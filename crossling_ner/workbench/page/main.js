// Shows the screen that the address names, and keeps the top of the page up to date.

import { activity } from "./activity.js";
import { takeDrops } from "./adding/dropping.js";
import { intakeChanges, intakes, isAddingFiles } from "./adding/intake.js";
import { explain, isUnanswered, Refusal } from "./api.js";
import { fill, make } from "./dom.js";
import { resultsScreen } from "./review/results.js";
import { markScreen } from "./screens/mark.js";
import { progressScreen } from "./screens/progress.js";
import { searchScreen } from "./screens/search.js";
import { startScreen } from "./screens/start.js";
import {
  loseTouch,
  outOfTouch,
  refreshStatus,
  status,
  watchPart,
  watchStatus,
  whenBack,
} from "./status.js";

/**
 * Each fills `main`, and stops listening when `signal` says that the user has left it.
 * @type {Record<string, (main: HTMLElement, signal: AbortSignal, argument: string) => unknown>}
 */
const SCREENS = {
  start: startScreen,
  mark: markScreen,
  search: searchScreen,
  progress: progressScreen,
  results: resultsScreen,
};
const REFRESH_MILLISECONDS = 1000;

const find = (/** @type {string} */ selector) =>
  /** @type {HTMLElement} */ (document.querySelector(selector));
let leaving = new AbortController();

async function showScreen() {
  const [, asked, argument = ""] = location.hash.split("/");
  const wanted = Object.hasOwn(SCREENS, asked) ? asked : "mark";
  const name = status.settings.language ? wanted : "start";
  leaving.abort();
  leaving = new AbortController();
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${name}` ? "page" : null;
  }
  const main = make("main", { className: name });
  find("main").replaceWith(main);
  window.scrollTo(0, 0);
  showTrouble(outOfTouch);
  const { signal } = leaving;
  try {
    await SCREENS[name](main, signal, decodeURIComponent(argument));
  } catch (error) {
    if (isUnanswered(error)) whenBack(showScreen, signal);
    throw error;
  }
}

/** @param {unknown} error */
function showTrouble(error) {
  const stopped =
    "The program behind this page has stopped. Every answer that you accepted is saved. " +
    "Start it again, and carry on here.";
  const banner = find("#trouble");
  banner.hidden = !error;
  if (!error) return;
  banner.textContent = isUnanswered(error) ? stopped : explain(error);
}

function showHeader() {
  document.title = `${status.project} · crossling-ner`;
  find("#project").textContent = status.project;
  find("#all-projects").hidden = !/\/projects\/[^/]+\/$/.test(location.pathname);
  find("nav").hidden = !status.settings.language;
  const isStuck = Object.values(intakes).some(({ needsAttention }) => needsAttention);
  const adding = isAddingFiles() ? "Adding files…" : isStuck && "Some files are not added";
  fill(find("#activity"), adding && make("a", { href: "#/start" }, adding), ...activity());
}

async function pause() {
  await new Promise((resume) => setTimeout(resume, REFRESH_MILLISECONDS));
}

// A refusal that no screen deals with ends here. Any other error is a fault of the page's own.
window.addEventListener("unhandledrejection", (event) => {
  const { reason } = event;
  showTrouble(reason);
  if (!(reason instanceof Refusal)) return;
  event.preventDefault();
  if (isUnanswered(reason)) loseTouch(reason);
  else refreshStatus();
});
watchPart(
  () => outOfTouch?.message ?? null,
  () => showTrouble(outOfTouch),
);
for (await refreshStatus(); !status; await refreshStatus()) await pause();

const { identity } = status;
watchStatus(() => {
  // Another project is now served at this address, and must not get this one's answers.
  if (status.identity !== identity) location.replace(location.pathname);
});
watchPart(() => [status.settings.language, status.learning, status.careful], showHeader);
intakeChanges.addEventListener("change", showHeader);
takeDrops();
window.addEventListener("hashchange", showScreen);
showScreen();
for (;;) {
  await pause();
  await refreshStatus();
}
