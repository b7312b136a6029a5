// Searching and sorting. Without this script the page still shows everything.

const find = (id) => document.getElementById(id);
const fold = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\p{Cf}]/gu, "")
    .replaceAll("’", "'");

const entries = [...document.querySelectorAll("main > details")].map((element) => ({
  element,
  name: element.querySelector(".name").textContent,
  sought: fold(
    [...element.querySelectorAll(".spellings, dd")].map((part) => part.textContent).join("\n"),
  ),
}));

function filter() {
  const query = fold(find("query").value.trim());
  const type = find("type").value;
  let count = 0;
  for (const { element, sought } of entries) {
    element.hidden = !sought.includes(query) || !["", element.dataset.type].includes(type);
    if (!element.hidden) count += 1;
  }
  find("found").value = count === entries.length ? "" : `${count.toLocaleString("en")} found`;
}

function sort() {
  const { compare } = new Intl.Collator();
  const sorted = [...entries];
  if (find("order").value === "name") sorted.sort((a, b) => compare(a.name, b.name));
  const main = document.querySelector("main");
  for (const { element } of sorted) main.append(element);
}

function openLinkedEntry() {
  const entry = find(decodeURIComponent(location.hash.slice(1)));
  if (entry) entry.open = true;
}

find("query").addEventListener("input", filter);
find("type").addEventListener("change", filter);
find("order").addEventListener("change", sort);
window.addEventListener("hashchange", openLinkedEntry);
document.querySelector("search").hidden = false;
openLinkedEntry();
