// What every script shares: the site's root, saved choices, data files, and building elements from text.
// assets.py writes `rulekb`, with the site's settings, above this.
Object.assign(rulekb, (() => {
  "use strict";
  const script = document.currentScript;
  const root = new URL("..", script.src).href;
  const GIVE_UP_AFTER = 15000;
  const files = new Map();

  // Its message is for the reader.
  class Unavailable extends Error {}
  const NO_CONNECTION = "This part of the site is not on your device, and there is no connection.";
  const OTHER_BUILD = "This page is of another version of the site than the one that is there now. Reload it.";

  // Storage throws in some private windows, and is shared by every site on a host.
  const saved = {
    get(key) {
      try { return localStorage.getItem(`rulekb ${root} ${key}`); } catch { return null; }
    },
    set(key, value) {
      try { localStorage.setItem(`rulekb ${root} ${key}`, value); } catch { /* the choice lasts for this page */ }
    },
  };

  // The list of names gives the version of each file that has rules by their numbers. For the others, and for that list
  // itself, the host is asked whether they are new.
  async function versionOf(name) {
    if (!/^(?:names|lists-.*)$/.test(name)) return (await load("names")).versions[name];
    if (location.protocol.startsWith("http") && !navigator.serviceWorker?.controller) {
      const asking = fetch(`${root}assets/data/${name}.js`, { cache: "no-cache", signal: AbortSignal.timeout(GIVE_UP_AFTER) });
      await asking.then((response) => response.blob(), () => { /* its script tag will fail in turn */ });
    }
    return "";
  }

  function load(name) {
    if (!files.has(name)) {
      const file = {};
      files.set(name, file);
      file.promise = versionOf(name).then((version) => new Promise((resolve, reject) => {
        Object.assign(file, { version, resolve, reject });
        const fail = () => reject(new Unavailable(NO_CONNECTION));
        const tag = element("script", { src: `${root}assets/data/${name}.js${version && `?v=${version}`}` });
        // A script that ends without providing anything was something else, such as a login page.
        tag.onload = tag.onerror = fail;
        setTimeout(fail, GIVE_UP_AFTER);
        document.head.append(tag);
      }));
      file.promise.catch(() => files.delete(name));
    }
    return files.get(name).promise;
  }

  function outdated() {
    rulekb.notices.newerBuild();
    return new Unavailable(OTHER_BUILD);
  }

  function inflated(base64) {
    const text = atob(base64), bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
  }

  // Rules are numbered afresh in each build, so another build's data would put one rule's text under another's name.
  function provide(name, version, data) {
    const file = files.get(name);
    if (version === file?.version) file.resolve(typeof data === "string" ? inflated(data) : data);
    else file?.reject?.(outdated());
  }

  // What to tell the reader. Any other error is a fault of ours, and is not passed off as a bad connection.
  function excuse(error) {
    if (error instanceof Unavailable) return error.message;
    throw error;
  }

  // Children that are strings stay text.
  function element(tag, attributes, ...children) {
    const [name, ...classes] = tag.split(".");
    const node = document.createElement(name);
    if (classes.length) node.className = classes.join(" ");
    for (const [key, value] of Object.entries(attributes || {})) node.setAttribute(key, value);
    node.append(...children.flat(Infinity).filter((child) => child || child === 0));
    return node;
  }

  const button = (tag, label, onclick) => Object.assign(element(tag, { type: "button" }, label), { onclick });

  // `html` was escaped by the build.
  function ruleText(html) {
    const node = element("div.rk-text");
    node.innerHTML = html.replaceAll(' src="../', ` src="${root}`);
    for (const link of node.querySelectorAll("a[href]")) link.href = root + link.getAttribute("href").slice(3);
    return node;
  }

  // A page's choices stand in its address, as name=value after the "#".
  const state = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

  function keep(name, values) {
    const choices = state();
    choices.delete(name);
    for (const value of values.filter(Boolean)) choices.append(name, value);
    history.replaceState(history.state, "", String(choices) ? `#${choices}` : location.pathname);
  }

  // A link within the page would take the choices out of the address.
  function jumpKeepingChoices(event) {
    const anchor = event.target.closest("a[href^='#']")?.getAttribute("href").slice(1);
    const target = anchor && location.hash.includes("=") && document.getElementById(anchor);
    if (!target) return;
    event.preventDefault();
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  }

  const ready = (run) => document.addEventListener("DOMContentLoaded", run);
  document.addEventListener("click", jumpKeepingChoices);
  Object.assign(rulekb.settings, script.dataset);
  return { root, saved, load, provide, outdated, excuse, element, button, ruleText, ready, state, keep };
})());
