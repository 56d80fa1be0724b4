// What importing costs: the CPU time and the peak memory of `obake inspect`, less what it takes for
// a tiny file of the same format.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { binary, scratchFolder } from "../support/server.mjs";
import { tube, writers } from "./tube.mjs";

const RUNS = 5;

function measure(usage, format, count) {
  const path = join(scratchFolder(), "tube");
  writeFileSync(path, writers[format](tube(count)));

  const runs = Array.from({ length: RUNS }, () => {
    const lines = String(execFileSync(usage, [binary, "inspect", "--json", path])).split("\n");
    const [summary, cost] = lines.slice(0, 2).map((line) => JSON.parse(line));

    assert.deepEqual([summary.points, summary.joints.length > 0], [count, format !== "obj"]);
    return cost;
  });
  rmSync(path);

  const median = (key) => runs.map((run) => run[key]).sort((a, b) => a - b)[RUNS >> 1];
  return { time: median("time"), memory: median("memory") };
}

function rowsFor(usage, format) {
  const [baseline, ...costs] = [500, 1e5, 1e6].map((count) => measure(usage, format, count));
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
