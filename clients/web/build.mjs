// node build.mjs OUTDIR
//
// Writes the viewer, and the SDK alone as obake.js, into one flat folder.

import { copyFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

if (process.argv.length !== 3) {
  console.error("usage: node build.mjs OUTDIR");
  process.exit(2);
}

const outdir = resolve(process.argv[2]);
const sources = fileURLToPath(new URL("src", import.meta.url));
const shared = {
  absWorkingDir: sources,
  outdir,
  bundle: true,
  format: "esm",
  target: ["es2022", "safari16"],
  logLevel: "warning",
};

await Promise.all([
  build({ ...shared, entryPoints: { obake: "sdk/index.ts" } }),
  build({
    ...shared,
    entryPoints: ["viewer/main.ts", "viewer/style.css"],
    loader: { ".glsl": "text" },
    minify: true,
  }),
]);

// The page comes last, since make takes it as the sign of a finished build.
for (const name of ["icon.svg", "icons.svg", "index.html"]) {
  copyFileSync(join(sources, "viewer", name), join(outdir, name));
}
