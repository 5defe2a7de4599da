// Sends dropped, chosen and pasted files to be read, and puts the name of the result into the form.
"use strict";
if (document.getElementById("drop")) {
  const byId = (id) => document.getElementById(id);
  const form = byId("inputs");

  // All files given on this page are sent together each time, so that an autoscaler finds the
  // Deployment dropped before it. They replace the name that they were last given.
  const files = new Map();
  let lastName = null;
  let request = null;

  function fail(text) {
    byId("e-files").textContent = text;
    showFault(text);
  }

  function hold(name) {
    for (const input of byId("held").querySelectorAll("input")) {
      // A workload of the user's own takes the place of an example.
      if ([lastName, name].includes(input.value) || input.value.startsWith("example:")) input.remove();
    }
    if (name) byId("held").append(Object.assign(document.createElement("input"), { type: "hidden", name: "files", value: name }));
    lastName = name;
    form.requestSubmit();
  }

  async function send() {
    request?.abort();
    if (files.size === 0) return hold(null);
    const { signal } = (request = new AbortController());
    const body = new FormData();
    for (const { file, found } of files.values()) body.append(found ? "found" : "file", file);
    const options = new URLSearchParams(new FormData(form));
    options.delete("files");
    byId("drop").ariaBusy = true;
    try {
      const reply = await fetch(`/uploads?${options}`, { method: "POST", body, signal });
      const text = await reply.text();
      for (const entry of files.values()) entry.refused = !reply.ok && !entry.accepted;
      if (!reply.ok) return fail(text);
      for (const entry of files.values()) entry.accepted = true;
      hold(text);
    } catch (error) {
      if (!signal.aborted) fail(`The files could not be sent: ${error.message}`);
    } finally {
      if (!signal.aborted) byId("drop").ariaBusy = false;
    }
  }

  // Refused files wait for a change of the reading options, and give way to any new file.
  function add(entries) {
    for (const [path, entry] of files) if (entry.refused) files.delete(path);
    for (const entry of entries) files.set(entry.path ?? entry.file.name, entry);
    send();
  }

  async function* walk(entry, found) {
    const promised = (object, method) => new Promise((resolve, reject) => object[method](resolve, reject));
    if (found && /^(\.|~\$)/.test(entry.name)) return;
    if (entry.isFile) return yield { file: await promised(entry, "file"), found, path: entry.fullPath.slice(1) };
    const children = [];
    const reader = entry.createReader();
    for (let batch; (batch = await promised(reader, "readEntries")).length > 0; ) children.push(...batch);
    for (const child of children.sort((a, b) => (a.name < b.name ? -1 : 1))) yield* walk(child, true);
  }

  document.addEventListener("drop", async (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    const entries = [];
    for (const [entry, file] of dropped) {
      if (entry?.isDirectory) for await (const each of walk(entry, false)) entries.push(each);
      else entries.push({ file });
    }
    add(entries);
  });

  byId("choose").addEventListener("change", ({ target }) => {
    add([...target.files].map((file) => ({ file })));
    target.value = "";
  });

  const pastedName = "pasted text";
  const pasted = byId("pasted");
  let typing = null;
  function showPasted(shown) {
    byId("pasting").hidden = !shown;
    form.querySelector("[data-paste]").ariaExpanded = shown;
  }
  function sendPasted() {
    files.delete(pastedName);
    add(pasted.value.trim() ? [{ file: new File([pasted.value], pastedName) }] : []);
  }
  pasted.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(sendPasted, 250);
  });
  document.addEventListener("paste", ({ target, clipboardData }) => {
    const text = clipboardData.getData("text");
    if (target.closest?.("input, textarea") || !text.includes("\n")) return;
    pasted.value = text;
    showPasted(true);
    sendPasted();
  });

  form.addEventListener("click", ({ target }) => {
    if (target.matches("[data-choose]")) byId("choose").click();
    if (target.matches("[data-paste]")) {
      showPasted(byId("pasting").hidden);
      pasted.focus();
    }
    if (!target.matches("[data-clear], [data-keep-last]")) return;
    // These options name items of the workload.
    for (const control of [byId("f-edit"), byId("f-item")]) if (control) control.value = "";
    if (target.matches("[data-keep-last]")) {
      for (const input of [...byId("held").querySelectorAll("input")].slice(0, -1)) input.remove();
      form.requestSubmit();
    } else {
      files.clear();
      pasted.value = "";
      byId("held").replaceChildren();
      send();
    }
  });
  form.addEventListener("change", ({ target }) => {
    if (files.size > 0 && target.closest('[data-group="Reading files"]')) send();
  });
}
