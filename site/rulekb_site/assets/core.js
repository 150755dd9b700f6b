// What every script shares: the site's root, saved choices, data files, and building elements from text.
const rulekb = (window.rulekb = (() => {
  "use strict";
  const script = document.currentScript;
  const root = new URL("..", script.src).href;
  const files = new Map();

  // Storage throws in some private windows, and is shared by every site on a host.
  const saved = {
    get(key) {
      try { return localStorage.getItem(`rulekb ${root} ${key}`); } catch { return null; }
    },
    set(key, value) {
      try { localStorage.setItem(`rulekb ${root} ${key}`, value); } catch { /* the choice lasts for this page */ }
    },
  };

  function load(name) {
    if (!files.has(name)) {
      const file = {};
      files.set(name, file);
      file.promise = new Promise((resolve, reject) => {
        file.resolve = resolve;
        const tag = element("script", { src: `${root}assets/data/${name}.js` });
        tag.onerror = () => {
          files.delete(name);
          reject(new Error(name));
        };
        document.head.append(tag);
      });
    }
    return files.get(name).promise;
  }

  // Children that are strings stay text.
  function element(tag, attributes, ...children) {
    const [name, ...classes] = tag.split(".");
    const node = document.createElement(name);
    if (classes.length) node.className = classes.join(" ");
    for (const [key, value] of Object.entries(attributes || {})) node.setAttribute(key, value);
    node.append(...children.flat(2).filter((child) => child || child === 0));
    return node;
  }

  // `html` was escaped by the build.
  function ruleText(html) {
    const node = element("div.rk-text");
    node.innerHTML = html;
    for (const link of node.querySelectorAll("a[href]")) link.href = root + link.getAttribute("href").slice(3);
    return node;
  }

  // A page's choices stand in its address, as name=value after the "#".
  const state = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

  function keep(name, values) {
    const choices = state();
    choices.delete(name);
    for (const value of values.filter(Boolean)) choices.append(name, value);
    history.replaceState(null, "", choices.size ? `#${choices}` : location.pathname);
  }

  const ready = (run) => document.addEventListener("DOMContentLoaded", run);
  const page = document.documentElement;
  page.classList.add("rk-js");
  if (saved.get("theme")) page.dataset.theme = saved.get("theme");

  ready(() => {
    document.querySelector(".rk-theme").addEventListener("click", () => {
      const dark = page.dataset.theme ? page.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
      page.dataset.theme = dark ? "light" : "dark";
      saved.set("theme", page.dataset.theme);
    });
  });

  return {
    root, saved, load, element, ruleText, ready, state, keep,
    settings: script.dataset,
    provide: (name, data) => files.get(name).resolve(data),
    UNAVAILABLE: "This part of the site is not on your device, and there is no connection.",
  };
})());
