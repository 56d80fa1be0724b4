// What importing costs: the CPU time and the peak memory of `obake inspect`, less what it takes for
// a tiny file of the same format.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { binary, scratchFolder } from "../support/server.mjs";
import { tube, writers } from "./tube.mjs";

const ROUNDS = 3;

// The smaller file is read ten times as often, in turn with the larger one, so that a change in the
// machine's speed falls on both alike.
const SIZES = [
  { count: 500, runs: 3 },
  { count: 1e5, runs: 10 },
  { count: 1e6, runs: 1 },
];

function costOf(usage, format, { count, path }) {
  const lines = String(execFileSync(usage, [binary, "inspect", "--json", path])).split("\n");
  const [summary, cost] = lines.slice(0, 2).map((line) => JSON.parse(line));

  assert.deepEqual([summary.points, summary.joints.length > 0], [count, format !== "obj"]);
  return cost;
}

/** The mean cost of each size. */
function measure(usage, format) {
  const folder = scratchFolder();
  const files = SIZES.map((size) => ({ ...size, path: join(folder, String(size.count)) }));
  const means = files.map(() => ({ time: 0, memory: 0 }));

  for (const { count, path } of files) {
    writeFileSync(path, writers[format](tube(count)));
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, file] of files.entries()) {
      for (let run = 0; run < file.runs; run++) {
        const { time, memory } = costOf(usage, format, file);

        means[index].time += time / (ROUNDS * file.runs);
        means[index].memory += memory / (ROUNDS * file.runs);
      }
    }
  }
  rmSync(folder, { recursive: true });
  return means;
}

function rowsFor(usage, format) {
  const [baseline, ...costs] = measure(usage, format);
  const [small, large] = costs.map(({ time, memory }) => ({
    time: time - baseline.time,
    memory: memory - baseline.memory,
  }));
  const growth = (key, unit) => ({
    work: `1,000,000 points: ${(large[key] / small[key]).toFixed(1)} times the ${key}`,
    ours: large[key],
    yardstick: 12 * small[key],
    of: "12 times",
    target: 1,
    unit,
  });
  const work = `100,000 points${format === "obj" ? "" : ", skinned"} (${small.memory.toFixed(0)} MiB)`;

  return [
    { work, ours: small.time, yardstick: 1000, of: "budget", target: 1 },
    growth("time", "ms"),
    growth("memory", "MiB"),
  ];
}

/** `usage` is the path of the program that usage.c makes. */
export function importRows(usage) {
  return Object.fromEntries(
    Object.keys(writers).map((format) => [`import-${format}`, () => rowsFor(usage, format)]),
  );
}
