// The page is whole without this script. It adds the filters and the copy buttons, and opens what a link leads to.
(() => {
  /** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
  const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));
  const form = /** @type {HTMLFormElement} */ (all("#filters")[0]);
  const search = /** @type {HTMLInputElement} */ (all("#search")[0]);
  const boxes = /** @type {HTMLInputElement[]} */ (all("input[name=status]"));
  const menus = /** @type {HTMLSelectElement[]} */ (all("select"));

  const items = all(".item").map((element) => {
    const { status, owner, words } = element.dataset;
    /** @type {Map<string, string>} */
    const tags = new Map(Object.entries(JSON.parse(element.dataset.tags ?? "{}")));
    const pairs = Array.from(tags, ([name, value]) => `${name}=${value}`);
    return { element, status, owner, tags, text: [words, owner, ...pairs].join(" ").toLowerCase() };
  });

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    const unwanted = boxes.filter((box) => !box.checked).map((box) => box.value);
    const chosen = menus.filter((menu) => menu.selectedIndex > 0);
    for (const item of items) {
      const fits = (/** @type {HTMLSelectElement} */ menu) =>
        menu.value === (menu.dataset.tag === undefined ? item.owner : item.tags.get(menu.dataset.tag));
      item.element.hidden =
        unwanted.includes(item.status ?? "") || !chosen.every(fits) || !words.every((word) => item.text.includes(word));
    }
    for (const section of all("section")) section.hidden = all(".item:not([hidden])", section).length === 0;
    all("#nothing")[0].hidden = items.some((item) => !item.element.hidden);
  }

  /** @param {HTMLSelectElement} menu */
  const keyOf = (menu) => (menu.dataset.tag === undefined ? "owner" : `tag.${menu.dataset.tag}`);

  // The filters stand in the address, so that a reload keeps them and a link passes them on.
  function applyAndRemember() {
    filter();
    const query = new URLSearchParams(location.search);
    for (const key of ["q", "hide", ...menus.map(keyOf)]) query.delete(key);
    if (search.value) query.set("q", search.value);
    for (const box of boxes) if (!box.checked) query.append("hide", box.value);
    for (const menu of menus) if (menu.selectedIndex > 0) query.set(keyOf(menu), menu.value);
    const address = new URL(location.href);
    address.search = query.toString();
    history.replaceState(history.state, "", address);
  }

  function recall() {
    const query = new URLSearchParams(location.search);
    search.value = query.get("q") ?? "";
    for (const box of boxes) box.checked = !query.getAll("hide").includes(box.value);
    for (const menu of menus) {
      const place = Array.from(menu.options).findIndex((one, i) => i > 0 && one.value === query.get(keyOf(menu)));
      menu.selectedIndex = Math.max(place, 0);
    }
    filter();
  }

  /** @param {string} hash */
  function reveal(hash) {
    const target = document.getElementById(hash.slice(1));
    if (!target) return;
    if (target.closest("[hidden]")) {
      form.reset();
      applyAndRemember();
    }
    const fold = target.closest("details");
    if (fold) fold.open = true;
    target.scrollIntoView({ block: "center" });
    target.focus({ preventScroll: true });
  }

  /** @param {HTMLElement} command */
  function addCopying(command) {
    const [code] = all("code", command);
    const [button] = all("button", command);
    button.hidden = false;
    button.addEventListener("click", async () => {
      getSelection()?.selectAllChildren(code);
      try {
        await navigator.clipboard.writeText(code.textContent ?? "");
        button.textContent = "Copied";
      } catch {
        // A page that is served without TLS has no clipboard, and is left with the selection.
        button.textContent = "Selected";
      }
    });
  }

  form.hidden = false;
  form.addEventListener("input", applyAndRemember);
  form.addEventListener("change", applyAndRemember);
  form.addEventListener("submit", (event) => event.preventDefault());
  // The event comes before the fields are reset.
  form.addEventListener("reset", () => setTimeout(applyAndRemember));
  const links = all("a");
  addEventListener("hashchange", () => {
    // After Back, the reader goes on from the link that led away.
    const left = links[history.state?.link];
    recall();
    if (left) setTimeout(() => left.focus());
    else reveal(location.hash);
  });
  // A second click on the same link changes no hash.
  addEventListener("click", ({ target }) => {
    const link = target instanceof Element ? target.closest("a") : null;
    if (link?.hash === location.hash) reveal(link.hash);
    else if (link) history.replaceState({ link: links.indexOf(link) }, "");
  });
  all(".command").forEach(addCopying);
  for (const grid of all(".grid")) grid.scrollLeft = grid.scrollWidth;
  if (location.search) recall();
  reveal(location.hash);
})();
