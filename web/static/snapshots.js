// Takes a snapshot dropped on any page into the workspace, and switches the page to it.
// The page of reviews takes scenarios and reviews too.
"use strict";
{
  const isSnapshot = (file) => /\.(db|sqlite3?)$/i.test(file.name);
  const kept = document.getElementById("choose-kept");
  kept?.addEventListener("change", () => kept.form.requestSubmit());
  document.querySelector("[data-choose-kept]")?.addEventListener("click", () => kept.click());

  async function receive(file) {
    document.body.ariaBusy = true;
    try {
      const reply = await fetch(`/snapshots?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });
      const text = await reply.text();
      reply.ok ? switchTo("snapshot", text) : showFault(text);
    } catch (error) {
      showFault(`The snapshot could not be sent: ${error.message}`);
    } finally {
      document.body.ariaBusy = false;
    }
  }

  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  // This runs before files.js, which takes every other kind of file.
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.remove("dragging");
    const files = [...event.dataTransfer.files];
    if (kept) {
      kept.files = event.dataTransfer.files;
      kept.form.requestSubmit();
    } else if (files.some(isSnapshot) || !document.getElementById("drop")) {
      event.stopImmediatePropagation();
      files.length === 1 ? receive(files[0]) : showFault("Drop a snapshot by itself.");
    }
  });

  const chooser = document.getElementById("choose-snapshot");
  chooser?.addEventListener("change", () => receive(chooser.files[0]));
  document.querySelector("[data-choose-snapshot]")?.addEventListener("click", () => chooser.click());
}
