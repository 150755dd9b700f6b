// A tap on a clause's number also copies its address.
document.addEventListener("click", async ({ target }) => {
  "use strict";
  const SHOW_FOR = 2000;
  if (!target.matches("a.rk-number") || !(await navigator.clipboard?.writeText(target.href).then(() => true, () => false))) return;
  rulekb.notices.show("copied", `Copied a link to ${target.textContent}.`);
  setTimeout(() => rulekb.notices.hide("copied"), SHOW_FOR);
});
