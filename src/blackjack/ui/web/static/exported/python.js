// Downloads Python and the library, and starts them. Each way that this fails has its own message.

import { download, fileName } from "./download.js";
import { Trouble } from "./notice.js";

const ROUGH_BYTES = 13_600_000;
const START_SECONDS = 60;
const EMPTY_WASM = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);
const ZIP_END = "PK\x05\x06";
const MOST_BYTES_AFTER_ZIP_END = 65_557;

export async function startPython(showProgress) {
  let hasFailed = false; // The other downloads go on after one has.
  try {
    checkWebAssembly();
    showProgress("Loading Python…");
    const files = await downloadAll((bytes) => hasFailed || showProgress("Loading Python…", Math.min(bytes / ROUGH_BYTES, 1)));
    showProgress("Starting Python…");
    return await start(files);
  } catch (error) {
    hasFailed = true;
    // A browser remembers a module that failed, so trying again takes a reload.
    throw new Trouble(`Python could not be loaded: ${error.message}`, "reload");
  }
}

function checkWebAssembly() {
  if (typeof WebAssembly !== "object") throw new Error("this browser has no WebAssembly, or has it switched off.");
  try {
    new WebAssembly.Module(EMPTY_WASM);
  } catch {
    throw new Error("the host's content security policy forbids WebAssembly. Its script-src needs 'wasm-unsafe-eval'.");
  }
}

// Pyodide reports neither its progress nor a bad file, so its files are fetched into the cache first.
async function downloadAll(onProgress) {
  let total = 0;
  const get = async (url) => checked(url, await download(url, (bytes) => onProgress((total += bytes))));
  const settings = new TextDecoder().decode(await get(new URL("settings.json", location)));
  const { pyodide, pyodide_files: names } = JSON.parse(settings);
  const indexURL = new URL(pyodide, location).href;
  const urls = [new URL("blackjack.zip", location), ...names.map((name) => new URL(name, indexURL))];
  const [library] = await Promise.all(urls.map(get));
  return { settings, indexURL, library };
}

function checked(url, { bytes, type }) {
  const kind = url.pathname.split(".").pop();
  const wrongType = (wanted) =>
    new Error(`the host sends ${fileName(url)} as ${type || "no type"}. The site's owner must have it sent as ${wanted}.`);
  if (kind === "wasm" && type !== "application/wasm") throw wrongType("application/wasm");
  if (kind === "mjs" && !/(java|ecma)script/.test(type)) throw wrongType("text/javascript");
  if (kind === "wasm" && !WebAssembly.validate(bytes)) {
    throw new Error(`${fileName(url)} is incomplete or damaged on the host, or this browser is too old to run it.`);
  }
  if (!looksWhole(kind, bytes)) throw damaged(fileName(url));
  return bytes;
}

function looksWhole(kind, bytes) {
  const text = (part) => new TextDecoder().decode(part);
  if (kind === "zip") return text(bytes.subarray(-MOST_BYTES_AFTER_ZIP_END)).includes(ZIP_END);
  try {
    return kind === "json" ? Boolean(JSON.parse(text(bytes))) : bytes.length > 0;
  } catch {
    return false;
  }
}

function damaged(name) {
  return new Error(`${name} is incomplete or damaged on the host. The site's owner must upload it again.`);
}

async function start({ settings, indexURL, library }) {
  const tooSlow = new Promise((_, reject) =>
    setTimeout(reject, START_SECONDS * 1000, new Error(`its files arrived, but it had not started after ${START_SECONDS} seconds.`)),
  );
  const loading = import(`${indexURL}pyodide.mjs`)
    .then(({ loadPyodide }) => loadPyodide({ indexURL, stdin: () => null }))
    .catch((error) => {
      throw new Error(`Pyodide did not start (${lastLine(error)}). Its files may be damaged, or forbidden by the host.`);
    });
  const pyodide = await Promise.race([loading, tooSlow]);
  try {
    pyodide.unpackArchive(library, "zip");
  } catch {
    throw damaged("blackjack.zip");
  }
  try {
    return pyodide.pyimport("blackjack.ui.web.offline").Offline(settings);
  } catch (error) {
    throw new Error(`the game did not start (${lastLine(error)}). The site's owner must export and upload it again.`);
  }
}

function lastLine(error) {
  return String(error.message).trim().split("\n").pop();
}
