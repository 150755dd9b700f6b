// Fills a long folded list when it is opened. long_lists.py says which those are.
document.addEventListener("toggle", async (event) => {
  "use strict";
  const { target } = event;
  const place = target.open && target.querySelector(":scope > [data-list]");
  if (!place) return;
  const [file, key] = place.dataset.list.split("-");
  const say = (words) => Object.assign(place, { role: "status", textContent: words });
  say("Loading…");
  try {
    const { pieces, lists } = await rulekb.load(`lists-${file}`);
    if (!Object.hasOwn(lists, key)) throw rulekb.outdated();
    place.replaceWith(...rulekb.ruleText(lists[key].map((number) => pieces[number]).join("")).childNodes);
    document.dispatchEvent(new Event("rulekb:filled"));
  } catch (error) {
    say(rulekb.excuse(error));
  }
}, true);
