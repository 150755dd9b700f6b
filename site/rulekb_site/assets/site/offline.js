// Starts the service worker on a hosted site, and tells the reader what is on their device.
(() => {
  "use strict";
  const { element, button, notices, root, saved } = rulekb;
  if (!rulekb.settings.offline || !location.protocol.startsWith("http")) return;
  const workers = navigator.serviceWorker;
  const SHOW_SAVED_FOR = 4000;
  const SAVED = "Saved on this device: it works with no signal.";
  // Only Safari on an iPhone or an iPad has `standalone`, and it is false outside the Home Screen.
  const ON_IPHONE = navigator.standalone === false && navigator.maxTouchPoints > 0
    ? " Safari drops it after a week without a visit. To keep it, tap Share, then Add to Home Screen, and open it there once." : "";
  const inFooter = (...parts) => document.getElementById("_offline")?.replaceChildren(...parts);
  const megabytes = (bytes) => `${Math.max(bytes / 1e6, 0.1).toFixed(1)} MB`;
  let isAsked = false;

  // Linked from here, since a browser reports an error for a manifest on disk. Without credentials, a password stops it.
  document.head.append(element("link", { rel: "manifest", href: `${root}manifest.webmanifest`, crossorigin: "use-credentials" }));
  if (!workers) return rulekb.ready(() => inFooter("This browser cannot save the site for offline use from this address."));

  // A new build may take over while this page is still loading, so this listens from the start.
  let isControlled = !!workers.controller;
  let isInUse = false;
  for (const type of ["pointerdown", "keydown", "input", "wheel"]) addEventListener(type, () => { isInUse = true; }, true);
  const showNewerBuild = () => (isInUse ? notices.newerBuild() : location.reload());
  workers.addEventListener("controllerchange", () => {
    if (isControlled) showNewerBuild();
    else report(workers.controller);
    isControlled = true;
  });

  // What a page loaded before the worker came, such as a handout's data, did not pass through it.
  function report(worker) {
    const loaded = [...document.querySelectorAll("script[src], img[src]")].map(({ src }) => src);
    const build = document.querySelector("meta[name=rulekb-build]")?.content;
    worker.postMessage({ page: location.href, loaded, build, everything: isAsked });
  }

  async function start() {
    // Before the update starts: a message to a worker that is being replaced holds up its successor.
    workers.ready.then(({ active, installing, waiting }) => {
      if (isAsked || !(installing ?? waiting)) report(active);
    });
    try {
      const registration = await workers.register(`${root}service-worker.js`, { updateViaCache: "none" });
      if (workers.controller && navigator.onLine) await registration.update();
    } catch {
      // With no signal there is nothing to update, and a saved site stands.
      if (!workers.controller) showFailure("the host did not give the script that saves it");
    }
  }

  function saveAll() {
    isAsked = true;
    notices.show("offline", "Saving for offline use…");
    start();
  }

  function showProgress({ done, total, isLarge, isUpdate }) {
    const words = `Saving ${isUpdate ? "a newer version" : "for offline use"}: ${Math.floor((100 * done) / total)}% of ${megabytes(total)}`;
    inFooter(words);
    if (isLarge || isAsked) notices.show("offline", words, {}, element("progress", { value: done, max: total, "aria-label": "Saved so far" }));
  }

  function showFailure(cause, isUpdate) {
    const words = isUpdate ? `A newer version could not be saved: ${cause}. You still have the last one.` : `The site could not be saved for offline use: ${cause}.`;
    inFooter(`${words} `, button("button", "Try again", isUpdate ? start : saveAll));
    if (navigator.onLine || isAsked) notices.show("offline", words, { "Try again": isUpdate ? start : saveAll, Close: null });
    else notices.hide("offline");
  }

  // Firefox puts the question to the reader, so it is asked once, or when they ask to save.
  async function makeLasting() {
    if (isAsked || !saved.get("asked-to-last")) {
      saved.set("asked-to-last", "yes");
      await navigator.storage?.persist?.();
    }
  }

  function showSaved() {
    makeLasting();
    inFooter(SAVED, ON_IPHONE);
    if (ON_IPHONE && (isAsked || !saved.get("home-screen"))) {
      return notices.show("offline", SAVED + ON_IPHONE, { OK: () => saved.set("home-screen", "told") });
    }
    if (!isAsked) return notices.hide("offline");
    notices.show("offline", SAVED);
    setTimeout(() => notices.hide("offline"), SHOW_SAVED_FOR);
  }

  function offer({ total, hasPage }) {
    const words = hasPage ? "This page and the others that you have opened work offline. " : "This page is not saved on your device. ";
    inFooter(words, button("button", `Save all (${megabytes(total)})`, saveAll), ON_IPHONE);
    makeLasting();
    if (saved.get("save-all") === "no") return;
    const question = `Save the whole site (${megabytes(total)}), so that it works with no signal?`;
    notices.show("offline", question, { "Save all": saveAll, "Not now": () => saved.set("save-all", "no") });
  }

  rulekb.ready(() => {
    workers.onmessage = ({ data }) => {
      if (data.isOutdated) showNewerBuild();
      else if (data.failure) showFailure(data.failure, data.isUpdate);
      else if (data.isSaving) showProgress(data);
      else if (data.isComplete) showSaved();
      else offer(data);
    };
    start();
  });
})();
