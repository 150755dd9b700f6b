// Gives a page the header and the footer that all share. Written into each, they would be a third of a large site.
(() => {
  "use strict";
  const { element, root, saved, settings } = rulekb;
  const page = document.documentElement;
  // Both were escaped by the build.
  const rooted = (html) => html.replaceAll('="../', `="${root.replaceAll('"', "%22").replaceAll("&", "&amp;")}`);

  function switchTheme() {
    const dark = page.dataset.theme ? page.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    page.dataset.theme = dark ? "light" : "dark";
    saved.set("theme", page.dataset.theme);
  }

  page.classList.add("rk-js");
  if (saved.get("theme")) page.dataset.theme = saved.get("theme");
  document.head.append(
    element("meta", { name: "theme-color", content: "#1f2430" }),
    element("link", { rel: "icon", href: `${root}assets/icon.svg` }),
    element("link", { rel: "apple-touch-icon", href: `${root}assets/icon-192.png` }),
  );
  rulekb.ready(() => {
    const footer = document.querySelector(".rk-footer") ?? document.body.appendChild(element("footer.rk-footer"));
    if (!document.querySelector(".rk-menu")) {
      document.querySelector(".rk-header").innerHTML = rooted(settings.headers[settings.edition ?? ""]);
      document.querySelector(`.rk-menu [data-menu="${settings.under ?? "rules"}"]`)?.setAttribute("aria-current", "true");
      footer.insertAdjacentHTML("afterbegin", rooted(settings.footer));
    }
    footer.append(element("p", { id: "_offline", role: "status" }));
    document.querySelector(".rk-theme").addEventListener("click", switchTheme);
  });
})();
