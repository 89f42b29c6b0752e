// node bundle.mjs OUTPUT PARTS: the live boxes as one classic script, which a file may load.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const [outfile, parts] = process.argv.slice(2);
const near = (name) => fileURLToPath(new URL(name, import.meta.url));
const text = (...names) =>
  JSON.stringify(names.map((name) => readFileSync(near(name), "utf8")).join(""));
buildSync({
  entryPoints: [near("box.js")],
  outfile,
  bundle: true,
  minify: true,
  target: "es2022",
  define: {
    PARTS: parts,
    WORKER: text("worker.js"),
    STYLE: text(
      ...["widget.css", "playground/playground.css"].map(
        (name) => `../../../../nlc/widgets/js/${name}`,
      ),
    ),
  },
});
