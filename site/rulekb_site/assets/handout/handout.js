// The handout's form: a list in, and a sheet of its rules, or of what changes for it, out.
rulekb.ready(() => {
  "use strict";
  const form = document.getElementById("_handout");
  const { element, names, playing, rosterFile, saved } = rulekb;
  const { leftPiece } = rulekb.sheetParts;
  const sheet = document.getElementById("_sheet");
  const problem = document.getElementById("_file-problem");
  const FIELDS = ["edition", "to", "cited", "list"];
  // Safari refuses to change the address many times a second.
  const TYPING_PAUSE = 120;
  const MOST_WITH_NEAR_NAMES = 60;
  const fields = form.elements;
  let latest = 0;
  let typing;
  let isShared = false;

  // What stands beside no unit's card.
  function leftOver(tops, edition) {
    const pieces = new Map(tops.flatMap((top) => [...top.left, ...top.unread.map((text) => ({ text }))]).map((piece) => [piece.text, piece]));
    const items = [...pieces.values()].map((piece, position) => element("li", {}, leftPiece(position < MOST_WITH_NEAR_NAMES ? piece : { text: piece.text }, edition)));
    return items.length > 0 && element("div.rk-banner.rk-left", {}, element("strong", {}, "Not understood, and not on the sheet"), element("ul", {}, items));
  }

  // Most of a list that was made for another edition is found only there.
  function otherEdition(index, left, army) {
    const count = (edition) => left.filter(({ keys }) => keys?.some(({ rule }) => edition.has(rule))).length;
    const likely = index.editions.find((edition) => edition.id !== fields.edition.value && count(edition) > Math.max(army.entries.size / 4, 2));
    const change = () => {
      fields.edition.value = likely.id;
      update(!isShared);
    };
    return likely && element("p.rk-banner.rk-no-print", {}, `This looks like a list for ${likely.title}. `, rulekb.button("button.rk-button", `Read it as ${likely.badge}`, change));
  }

  async function sheetFor(list) {
    const index = await names.index();
    const [edition, other] = [fields.edition, fields.to].map(({ value }) => index.editions.find(({ id }) => id === value));
    const to = other !== edition && other;
    const read = await rulekb.readArmy(index, edition, list);
    const army = await rulekb.armyEntries(index, read);
    const withCited = fields.cited.value ? fields.cited.value === "yes" : !army.units.length;
    return [
      element("h2", {}, sheet.dataset.title, names.badge(edition), to && ["to", names.badge(to)]),
      otherEdition(index, read.tops.flatMap((top) => top.left), army),
      leftOver(read.tops.filter((top) => to || !top.unit), edition),
      await (to ? rulekb.changesSheet(index, edition, to, army) : rulekb.rulesSheet(index, edition, army, withCited)),
    ];
  }

  async function render() {
    const turn = ++latest;
    const list = fields.list.value;
    const parts = list.trim() ? await sheetFor(list).catch((error) => [element("p.rk-banner", {}, rulekb.excuse(error))]) : [];
    if (turn !== latest) return;
    sheet.replaceChildren(...parts.flat(Infinity).filter(Boolean));
  }

  // A shared list becomes the reader's own only once they change it.
  function update(isOwn = true) {
    const filled = new URLSearchParams(FIELDS.map((field) => [field, fields[field].value]).filter(([, value]) => value));
    history.replaceState(history.state, "", `#${filled}`);
    isShared &&= !isOwn;
    if (isOwn) saved.set("handout", fields.list.value.trim() ? filled : "");
    return render();
  }

  async function open(name, reading) {
    try {
      const index = await names.index();
      const { text, system } = rosterFile.read(await reading, index.vocabulary);
      const fitting = index.editions.filter(({ systems }) => systems.includes(system)).map(({ id }) => id);
      if (fitting.length && !fitting.includes(fields.edition.value)) fields.edition.value = fitting.findLast((id) => !index.editions.find((own) => own.id === id).base) ?? fitting[0];
      fields.list.value = text;
      problem.hidden = true;
      await update();
    } catch (error) {
      problem.textContent = error instanceof rosterFile.Refused ? `${name} cannot be read: ${error.message}.` : rulekb.excuse(error);
      problem.hidden = false;
    }
  }

  // The address holds a shared list. Without one, the reader's last list is shown again.
  function fromAddress() {
    const inAddress = rulekb.state();
    const given = inAddress.has("list") ? inAddress : new URLSearchParams([...inAddress, ...new URLSearchParams(saved.get("handout") ?? "")]);
    for (const field of FIELDS) {
      const value = given.get(field) ?? (field === "edition" ? playing.edition() : "");
      if (!fields[field].options || [...fields[field].options].some((option) => option.value === value)) fields[field].value = value;
    }
    isShared = given === inAddress && given.get("list") !== new URLSearchParams(saved.get("handout") ?? "").get("list");
    // Whoever opens a shared link wants the sheet, not the form.
    if (given.has("list")) update(false).then(() => given === inAddress && sheet.scrollIntoView());
    else render();
  }

  form.addEventListener("input", ({ target }) => {
    clearTimeout(typing);
    if (target === fields.file) return;
    if (rosterFile.isData(fields.list.value)) open("The pasted text", fields.list.value);
    else typing = setTimeout(() => update(target === fields.list || !isShared), TYPING_PAUSE);
  });
  fields.file.addEventListener("change", () => {
    const [file] = fields.file.files;
    if (file) open(file.name, rosterFile.textOf(file));
  });
  fields.print.addEventListener("click", () => print());
  fields.share.addEventListener("click", async () => {
    const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
    fields.share.querySelector("span").textContent = copied ? "Link copied" : "Copy it from the address bar";
  });
  playing.onChange(() => {
    if (playing.edition() && !fields.list.value.trim()) fields.edition.value = playing.edition();
  });
  addEventListener("hashchange", () => location.hash.includes("=") && fromAddress());
  fromAddress();
});
