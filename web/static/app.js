// Keeps the address, the history and the marks on fields in step with the result.
"use strict";

function showFault(text) {
  document.getElementById("faults").replaceChildren(Object.assign(document.createElement("p"), { textContent: text }));
}

// switchTo shows the same page, with the same inputs, on other data.
function switchTo(name, value) {
  const address = new URL(location);
  address.searchParams.set(name, value);
  location.assign(address);
}

{
  // A run of edits to one field is one step back.
  let edited = null;
  let recorded = null;
  document.addEventListener("headroom:changed", (event) => (edited = event.target.name));
  const changed = (control) => control.dispatchEvent(new Event("headroom:changed", { bubbles: true }));
  document.addEventListener("input", ({ target }) => target.name && changed(target));

  // A slider runs from 0.5 to 512 by equal ratios, and writes into its field.
  const [least, doublings] = [0.5, 10];
  function placeSliders() {
    for (const slider of document.querySelectorAll("[data-slides]:not(:focus)")) {
      const [, number, unit] = document.getElementById(slider.dataset.slides).value.match(/^([\d.]+) ?(.?)/) ?? [, 4, "G"];
      slider.value = (100 / doublings) * Math.log2((/m/i.test(unit) ? number / 1024 : number) / least);
    }
  }
  placeSliders();
  document.addEventListener("htmx:afterRequest", placeSliders);
  document.addEventListener("input", ({ target }) => {
    if (!target.dataset.slides) return;
    const field = document.getElementById(target.dataset.slides);
    field.value = `${Number((least * 2 ** ((target.value * doublings) / 100)).toPrecision(2))} ${target.dataset.unit}`;
    changed(field);
  });

  // An edited cell of a table is added to an option, which the server then gives back in its plain form.
  let amended = null;
  document.addEventListener("change", ({ target }) => {
    if (!target.dataset.prefix) return;
    amended = document.getElementById(`f-${target.dataset.option}`);
    amended.value += `;${target.dataset.prefix}${target.value}`;
    amended.closest("details").open = true;
    changed(amended);
  });

  document.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
    const address = xhr.getResponseHeader("Headroom-Address");
    if (address && address !== location.pathname + location.search) {
      history[edited && edited === recorded ? "replaceState" : "pushState"](null, "", address);
      recorded = edited;
      shown = location.search;
    }
    if (address) document.querySelector("[data-scope=region]").value = xhr.getResponseHeader("Headroom-Region");
    if (address && amended) {
      amended.value = new URL(location).searchParams.get(amended.name) ?? "";
      amended = recorded = null;
    }
    for (const control of document.querySelectorAll("#inputs [aria-invalid]")) {
      control.ariaInvalid = document.getElementById(`e-${control.name}`).textContent !== "";
    }
  });

  // What the user has unfolded stays so in a new result.
  let unfolded = [];
  document.addEventListener("htmx:beforeSwap", () => (unfolded = [...document.querySelectorAll("[data-keep-open][open]")].map(({ id }) => id)));
  document.addEventListener("htmx:afterSwap", () => unfolded.forEach((id) => document.getElementById(id)?.setAttribute("open", "")), true);

  let shown = location.search;
  addEventListener("popstate", () => location.search === shown || location.reload());

  document.addEventListener("htmx:sendError", () => showFault("headroom does not answer. Is it still running?"));
  document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => showFault(xhr.responseText || xhr.statusText));

  document.addEventListener("change", ({ target }) => target.dataset.scope && switchTo(target.dataset.scope, target.value));

  document.addEventListener("click", (event) => {
    const field = document.getElementById(event.target.closest('a[href^="#f-"]')?.hash.slice(1));
    if (!field) return;
    event.preventDefault();
    field.closest("details")?.setAttribute("open", "");
    field.scrollIntoView({ block: "center" });
    (field.querySelector("button, input:not([type=hidden])") ?? field).focus();
  });

  // Buttons for ticked scenarios wait until enough are ticked.
  function countTicks() {
    const ticked = document.querySelectorAll("[name=scenario]:checked").length;
    for (const button of document.querySelectorAll("[data-ticks]")) button.disabled = ticked < button.dataset.ticks;
  }
  addEventListener("pageshow", countTicks);
  document.addEventListener("change", countTicks);

  // A link in the result that only changes inputs is followed through the form, with no new page.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("#result a");
    const form = document.getElementById("inputs");
    if (!link || !form || event.defaultPrevented || link.pathname !== location.pathname || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const [wanted, present] = [link.search, location.search].map((query) => new URLSearchParams(query));
    const names = [...new Set([...wanted.keys(), ...present.keys()])].filter((name) => wanted.get(name) !== present.get(name));
    const controls = names.map((name) => form.elements[name]);
    if (!controls.every((control) => control?.matches?.("select, [type=text], [type=number]"))) return;
    event.preventDefault();
    for (const control of controls) {
      control.value = wanted.get(control.name) ?? "";
      if (control.selectedIndex === -1) control.selectedIndex = 0;
    }
    if (!link.closest("th, details")) scrollTo({ top: 0 });
    edited = null;
    form.requestSubmit();
  });

  document.addEventListener("click", async ({ target }) => {
    if (!target.matches("[data-copy]")) return;
    const text = target.closest("section").querySelector("pre");
    getSelection().selectAllChildren(text);
    await navigator.clipboard?.writeText(text.textContent);
    target.textContent = navigator.clipboard ? "Copied" : "Selected";
    setTimeout(() => (target.textContent = "Copy"), 1500);
  });
}
