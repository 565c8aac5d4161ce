// Names a script or a style sheet that did not load. It is no module, so that it needs none of them.

addEventListener(
  "error",
  async ({ target, filename }) => {
    const address = target.rel === "stylesheet" ? target.href : (target.src ?? filename);
    if (target.rel === "stylesheet") {
      document.documentElement.dataset.lacksStyle = ""; // main.js then starts no game, whose cards could be unseen.
      if (document.readyState === "loading") await new Promise((read) => addEventListener("DOMContentLoaded", read));
    }
    if (!address || !document.getElementById("needs")) return; // That line goes once the page has started.
    const name = new URL((target.src && (await firstMissing(address, new Set()))) || address).pathname.split("/").pop();
    document.getElementById("trouble-text").textContent =
      `${name} could not be loaded. It is missing, damaged or not sent as its type, or the connection was lost.`;
    document.getElementById("trouble").hidden = false;
    document.getElementById("retry").addEventListener("click", () => location.reload());
    document.getElementById("message").textContent = "The table could not start.";
    document.getElementById("progress").hidden = true;
  },
  { capture: true },
);

// A browser reports only the outermost module, so its imports are followed here.
async function firstMissing(address, seen) {
  if (seen.has(address)) return undefined;
  seen.add(address);
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok || !/script/.test(response.headers.get("Content-Type"))) return address;
  for (const [, name] of (await response.text()).matchAll(/from "(\.\/[^"]+)"/g)) {
    const missing = await firstMissing(new URL(name, address).href, seen);
    if (missing) return missing;
  }
  return undefined;
}
