// The first page, when no project was named: open a project, or make one.

import { explain, send } from "../api.js";
import { box, counted, fill, make, quiet } from "../dom.js";

/** @typedef {{ name: string, confirmed: number | null, changed: number }} ListedProject */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const addressOf = (/** @type {string} */ name) => `projects/${encodeURIComponent(name)}/`;

/** @param {ListedProject} project */
function projectRow({ name, confirmed, changed }) {
  const day = new Date(1000 * changed).toLocaleDateString("en-GB", { dateStyle: "medium" });
  const work = confirmed === null ? "" : `${counted(confirmed, "sentence")} marked · `;
  return make(
    "a",
    { className: "row", href: addressOf(name) },
    make("b", {}, make("bdi", {}, name)),
    make("span", { className: "aside" }, work + day),
  );
}

function newProjectForm() {
  const name = make("input", { ariaLabel: "Name of the new project", dir: "auto" });
  name.placeholder = "A name, such as Mission letters";
  const create = make("button", { className: "primary" }, "Make the project");
  const refusal = make("p", { className: "note", role: "alert" });
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    create.disabled = true;
    try {
      location.assign(addressOf((await send("POST", "projects", { name: name.value })).name));
    } catch (error) {
      refusal.textContent = explain(error);
      create.disabled = false;
    }
  };
  return make(
    "form",
    { className: "card stack", onsubmit },
    make("h2", {}, "A new project"),
    quiet("A project holds one collection of documents, your marks in them, and its model."),
    box("line", name, create),
    refusal,
  );
}

async function show() {
  /** @type {{ folder: string, projects: ListedProject[] }} */
  const { folder, projects } = await send("GET", "projects");
  fill(
    main,
    make("h1", {}, projects.length ? "Your projects" : "Find the names in your documents"),
    projects.length > 0 && box("card rows", ...projects.map(projectRow)),
    newProjectForm(),
    quiet(
      "Everything stays on this computer. Each project is a folder in ",
      make("bdi", {}, folder),
    ),
  );
  if (!projects.length) main.querySelector("input")?.focus();
}

function showOrExplain() {
  show().catch((error) => fill(main, make("p", { className: "notice warning" }, explain(error))));
}

// Also when the Back button brings the page out of the browser's cache.
window.addEventListener("pageshow", showOrExplain);
