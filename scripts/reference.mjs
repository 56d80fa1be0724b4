// curl -s localhost:7667/v1/kinds | node scripts/reference.mjs > docs/reference.md
//
// Turns the parameter tables into the reference page. A test holds the page to them.

import { readFileSync } from "node:fs";

const short = (number) => String(Number(number.toPrecision(5)));

function valuesOf({ type, minimum, maximum, choices, unit }) {
  const words = {
    number: `${minimum} to ${maximum}`,
    integer: `whole, ${minimum} to ${maximum}`,
    boolean: "`true` or `false`",
    choice: choices?.map((choice) => `\`"${choice}"\``).join(" or "),
    vector: "`[x, y, z]`",
    points: "`[[x, y, z], …]`",
    entity: "a name",
    colliders: "an array of names",
    joints: "an array of names",
    curve: "`[[x, y], …]`",
    lifetime: `\`"never"\`, or ${minimum} to ${maximum}`,
    clip: "a name or an index",
    place: "`[x, y, z]` or a name",
    roles: "`{role: name, …}`",
    pose: "`{name: [x, y, z, w], …}`",
    windows: "a name or an object",
  };
  return unit ? `${words[type]} ${unit}` : words[type];
}

function defaultOf(parameter) {
  if (parameter.default === undefined) {
    return parameter.required ? "needed" : "none";
  }
  const value = parameter.default;
  return typeof value === "number" ? short(value) : `\`${JSON.stringify(value)}\``;
}

function section({ type, help, parameters }) {
  const rows = parameters.map(
    (row) => `| \`${row.name}\` | ${defaultOf(row)} | ${valuesOf(row)} | ${row.help} |`,
  );
  const head = ["| Parameter | Default | Values | Meaning |", "| --- | --- | --- | --- |"];
  return [`### \`${type}\``, help, [...head, ...rows].join("\n")];
}

const { motions, deformers } = JSON.parse(readFileSync(0, "utf8"));

console.log(
  [
    "# Parameter reference",
    "Made by `scripts/reference.mjs` from the tables that `/v1/kinds` serves. " +
      "The formulas are in\n[motions and deformers](motion.md).",
    "## Motions",
    ...motions.flatMap(section),
    "## Deformers",
    ...deformers.flatMap(section),
  ].join("\n\n"),
);
