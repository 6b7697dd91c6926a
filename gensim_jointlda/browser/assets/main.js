// The address after "#" says which view to show, so that links, reloading and the back button work.

const VIEWS = {
  "": overviewView,
  topic: topicView,
  document: documentView,
  documents: documentsView,
  word: wordView,
  search: searchView,
  names: namesView,
};
const main = document.querySelector("main");
const searchBox = document.querySelector("#search input");
const pageTitle = document.title;

function missingView(message) {
  return [heading("Not found", "Nothing here"), note(message), h("a.button", { href: url([]) }, "See all topics")];
}

function currentRoute() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  // Unlike decodeURIComponent, this accepts an address that was cut short.
  const [name, ...parts] = path.split("/").map((part) => new URLSearchParams(`part=${part}`).get("part"));
  return { name, parts, options: new URLSearchParams(query) };
}

function show() {
  const { name, parts, options } = currentRoute();
  const view = Object.hasOwn(VIEWS, name) ? VIEWS[name](options, ...parts) : missingView("This address names no view.");
  main.replaceChildren(h("div.view", {}, view));
  document.title = name ? `${main.querySelector("h1").textContent} – ${pageTitle}` : pageTitle;
  for (const link of document.querySelectorAll("nav a"))
    link.ariaCurrent = link.getAttribute("href") === `#/${name}` ? "page" : null;
  if (searchBox.value !== (options.get("q") ?? "")) searchBox.value = options.get("q") ?? "";
  scrollTo(0, history.state?.scroll ?? 0);
}

function go(hash) {
  replaceUrl(location.hash, { scroll: scrollY });
  if (hash !== location.hash) history.pushState(null, "", location.href.split("#")[0] + hash);
  show();
}

// Inside a notebook's frame, a plain link would be resolved against the notebook's address.
document.addEventListener("click", (event) => {
  const hash = event.target.closest("a")?.getAttribute("href");
  if (!hash?.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(hash);
  main.focus({ preventScroll: true });
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input:not([type=range])")) return;
  event.preventDefault();
  searchBox.select();
});

searchBox.addEventListener("input", () => {
  const hash = url(["search"], { q: searchBox.value });
  if (currentRoute().name !== "search") return go(hash);
  replaceUrl(hash);
  show();
});

searchBox.form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (currentRoute().name === "search") main.querySelector("a")?.click();
});

addEventListener("popstate", show);
history.scrollRestoration = "manual";
show();

// Build the indexes while the reader looks at the first view, so that no click waits for one.
for (const language of languages) {
  for (const build of [
    language.topicDocuments,
    language.documentWords,
    language.wordKeys,
    language.formKeys,
    language.titleKeys,
  ])
    setTimeout(build, 50);
}
