// Writes Pyodide's standard library again, with bytecode for the modules that the site imports.
// Compiling those is much of what each start of an exported site costs the tests.
//   node precompile.mjs SITE_FOLDER OUTPUT.zip
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [site, output] = process.argv.slice(2);
const pyodide = await loadPyodide();
pyodide.unpackArchive(new Uint8Array(readFileSync(`${site}/blackjack.zip`)), "zip");
pyodide.runPython(`
import importlib.util, marshal, shutil, sys, zipfile
import blackjack.ui.web.offline, blackjack.ui.web.offline_coach

[source] = (path for path in sys.path if path.endswith(".zip"))
shutil.copy(source, "/tmp/stdlib.zip")
files = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
with zipfile.ZipFile("/tmp/stdlib.zip", "a") as archive:
    for name in archive.namelist():
        if f"{source}/{name}" in files:
            code = compile(archive.read(name), f"{source}/{name}", "exec")
            unchecked = (1).to_bytes(4, "little") + bytes(8)
            archive.writestr(name + "c", importlib.util.MAGIC_NUMBER + unchecked + marshal.dumps(code))
`);
writeFileSync(output, pyodide.FS.readFile("/tmp/stdlib.zip"));
