// Checks what the compiler's include paths cannot: that no folders include each other, directly or
// in a ring, and that the core uses nothing of libc that could make two runs differ.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const forbiddenInCore =
  /(?<![\w.>])((a?(sin|cos|tan)h?|atan2|exp2?|log(2|10)?|pow|cbrt|hypot)f?|rand|time|clock|fopen|getenv)\(/;

function filesUnder(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(join(folder, entry.name)) : [join(folder, entry.name)],
  );
}

function findRing(edges, path) {
  for (const next of edges.get(path.at(-1)) ?? []) {
    const ring = path.includes(next) ? [...path, next] : findRing(edges, [...path, next]);
    if (ring) {
      return ring;
    }
  }
  return undefined;
}

const problems = [];

for (const layer of ["core", "api", "server"]) {
  const files = filesUnder(layer).filter((file) => /\.[ch]$/.test(file));
  const edges = new Map();

  for (const file of files) {
    const code = readFileSync(file, "utf8").replace(/\/\/.*$/gm, "");
    const folder = dirname(file);

    for (const [, header] of code.matchAll(/^#include "(.+)"/gm)) {
      const target = join(layer, header);
      if (files.includes(target) && dirname(target) !== folder) {
        edges.set(folder, new Set(edges.get(folder)).add(dirname(target)));
      }
    }
    const call = layer === "core" && code.match(forbiddenInCore);
    if (call) {
      problems.push(`${file} calls ${call[1]}, which the core may not`);
    }
  }

  const ring = [...edges.keys()].map((folder) => findRing(edges, [folder])).find(Boolean);
  if (ring) {
    problems.push(`folders include each other: ${ring.join(" -> ")}`);
  }
}

for (const problem of problems) {
  console.error(problem);
}
process.exitCode = problems.length === 0 ? 0 : 1;
