// Starts the service worker on a hosted site, and tells the reader what is on their device.

// A new build may take over while this page is still loading, so this listens from the start.
(() => {
  "use strict";
  if (!rulekb.settings.offline || !location.protocol.startsWith("http") || !navigator.serviceWorker) return;
  let controlled = !!navigator.serviceWorker.controller;
  navigator.serviceWorker.addEventListener("controllerchange", () => {
    // The new build's data would not fit this page, but a reader who is typing is left to finish.
    const field = document.activeElement?.closest("input, textarea");
    if (controlled && field) field.addEventListener("blur", () => setTimeout(() => location.reload(), 1000));
    else if (controlled) location.reload();
    controlled = true;
  });
})();

rulekb.ready(async () => {
  "use strict";
  const { element, root, saved } = rulekb;
  if (!rulekb.settings.offline || !location.protocol.startsWith("http") || !navigator.serviceWorker) return;
  const status = document.getElementById("_offline");
  const workers = navigator.serviceWorker;

  // Linked from here, since a browser reports an error for a manifest on disk.
  document.head.append(element("link", { rel: "manifest", href: `${root}manifest.webmanifest` }));

  const tell = async (message) => (await workers.ready).active.postMessage(message);

  function saveAll() {
    document.querySelector(".rk-ask")?.remove();
    status.textContent = "Saving for offline use…";
    saved.set("save-all", "yes");
    tell("save-all");
  }

  function offer(megabytes) {
    const button = (tag, label, action) => Object.assign(element(tag, { type: "button" }, label), { onclick: action });
    status.replaceChildren("Only pages that you have opened work offline. ", button("button", `Save all (${megabytes} MB)`, saveAll));
    if (saved.get("save-all") || document.querySelector(".rk-ask")) return;
    const decline = () => {
      saved.set("save-all", "no");
      box.remove();
    };
    const box = element(
      "div.rk-page.rk-ask", { role: "dialog", "aria-label": "Offline use" },
      element("p", {}, `This site is large. Save all of it (${megabytes} MB), so that it works with no signal?`),
      button("button.rk-button.rk-button--main", "Save all", saveAll), button("button.rk-button", "Not now", decline),
    );
    document.body.append(box);
  }

  workers.addEventListener("message", ({ data }) => {
    if (data.complete) status.textContent = "Saved on this device: it works with no signal.";
    else if (saved.get("save-all") === "yes" && !data.failed) saveAll();
    else offer(data.megabytes);
  });
  try {
    const registration = await workers.register(`${root}service-worker.js`, { updateViaCache: "none" });
    tell("status");
    if (workers.controller && navigator.onLine) await registration.update();
  } catch {
    // With no signal there is nothing to update, and the saved site stands.
  }
});
