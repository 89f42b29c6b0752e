// Python, away from the page, so that an endless loop can be stopped. It makes no request.

/** Each file of the payload, by name. @param {string[]} parts */
async function unpack(parts) {
  const blobs = parts.map((text) => fetch(`data:;base64,${text}`).then((part) => part.blob()));
  const stream = new Blob(await Promise.all(blobs)).stream();
  const whole = new Response(stream.pipeThrough(new DecompressionStream("gzip")));
  const bytes = new Uint8Array(await whole.arrayBuffer());
  let at = bytes.indexOf(10) + 1;
  const sizes = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  /** @type {Record<string, Uint8Array<ArrayBuffer>>} */
  const files = {};
  for (const [name, size] of Object.entries(sizes)) {
    files[name] = bytes.slice(at, at + size);
    at += size;
  }
  return files;
}

/** @param {string[]} parts */
async function start(parts) {
  const files = await unpack(parts);
  const text = (/** @type {string} */ name) => new TextDecoder().decode(files[name]);
  const load = (/** @type {string} */ name) =>
    import(`data:text/javascript;charset=utf-8,${encodeURIComponent(text(name))}`);
  self.fetch = async (address) => {
    const name = String(address).split("/").pop() ?? "";
    if (!files[name]) throw new Error("This page does not use the network.");
    return new Response(files[name], { headers: { "content-type": "application/wasm" } });
  };
  const [{ loadPyodide }, core] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(load));
  const pyodide = await loadPyodide({
    indexURL: "file:///python/", // only a name: the fetch above answers
    createPyodideModule: core.default,
    lockFileContents: text("pyodide-lock.json"),
  });
  postMessage(JSON.stringify({ kind: "stage", text: "Loading numpy and nlc…" }));
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(files["libraries.zip"], "zip", { extractDir });
  return pyodide.pyimport("runner").answer;
}

/** @type {Promise<(request: string, post: (message: string) => void) => void>} */
let ready;
self.onmessage = async ({ data }) => {
  try {
    if (data.parts) ready = start(data.parts);
    const answer = await ready;
    if (!data.parts) answer(JSON.stringify(data), (message) => postMessage(message));
    postMessage(JSON.stringify({ kind: "done" }));
  } catch (error) {
    postMessage(JSON.stringify({ kind: "crash", text: String(error).slice(0, 300) }));
  }
};
