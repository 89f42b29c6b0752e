// node precompile.mjs FOLDER: from its libraries.zip, make compiled.zip with the page's own Python.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";

const folder = process.argv[2];
const pyodide = await loadPyodide();
const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
const libraries = new Uint8Array(readFileSync(join(folder, "libraries.zip")));
pyodide.unpackArchive(libraries, "zip", { extractDir });
pyodide.runPython(readFileSync(new URL("../precompile.py", import.meta.url), "utf8"));
writeFileSync(join(folder, "compiled.zip"), pyodide.FS.readFile("/compiled.zip"));
