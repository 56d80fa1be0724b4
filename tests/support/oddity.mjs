// A made-up glTF model with everything in it that a writer could get wrong.

import { about, normalize, seeded, times } from "./poses.mjs";

/** One opaque red pixel. */
export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP4z8DwHwAFAAH/VscvDQAAAABJRU5ErkJggg==",
  "base64",
);

export const JOINT_NAMES = [
  "hips",
  "左腕 <a href=\"x\">&amp; 'b'",
  "rig:Arm.L/2(0)",
  "transform",
  "joint-1",
  "second\troot",
];

const TYPES = { 1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4" };

/** `add(rows)` gives an accessor, and `finish(json)` the file's text, with the data inside. */
export function gltfBuilder() {
  const chunks = [];
  const accessors = [];
  const bufferViews = [];
  let byteOffset = 0;

  const add = (rows, Type = Float32Array) => {
    const bytes = Buffer.from(Type.from(rows.flat()).buffer);
    const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);

    accessors.push({
      bufferView: chunks.length,
      componentType: Type === Float32Array ? 5126 : 5123,
      type: TYPES[rows[0].length ?? 1],
      count: rows.length,
    });
    bufferViews.push({ buffer: 0, byteOffset, byteLength: bytes.length });
    chunks.push(padded);
    byteOffset += padded.length;
    return accessors.length - 1;
  };
  const finish = (json) => {
    const uri = `data:application/octet-stream;base64,${Buffer.concat(chunks).toString("base64")}`;
    const buffers = [{ byteLength: byteOffset, uri }];
    return JSON.stringify({ asset: { version: "2.0" }, ...json, accessors, bufferViews, buffers });
  };
  return { add, finish };
}

const rowsOf = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Twelve points with one to six weights. The last is in no triangle. */
function body(add, random) {
  const weights = rowsOf(12, (point) => {
    const raw = rowsOf(8, (k) => (k <= point % 6 ? 1.1 + random(1)[0] : 0));
    return times(raw, 1 / raw.reduce((a, b) => a + b));
  });
  const joints = rowsOf(12, (point) => rowsOf(8, (k) => (k < 6 ? (point + k) % 6 : 0)));
  const four = (rows, set) => rows.map((row) => row.slice(4 * set, 4 * set + 4));
  const attributes = {
    _POINT: add(rowsOf(12, (point) => point)),
    POSITION: add(rowsOf(12, () => random(3))),
    TEXCOORD_0: add(rowsOf(12, (point) => [point / 16, 0.25])),
    COLOR_0: add(rowsOf(12, () => [1, 0.5, 0.25])),
    JOINTS_0: add(four(joints, 0), Uint16Array),
    JOINTS_1: add(four(joints, 1), Uint16Array),
    WEIGHTS_0: add(four(weights, 0)),
    WEIGHTS_1: add(four(weights, 1)),
  };
  const targets = [[0, 4], [8]].map((moved) => ({
    POSITION: add(rowsOf(12, (point) => (moved.includes(point) ? random(3) : [0, 0, 0]))),
  }));
  const primitives = [
    [0, 1, 2, 2, 3, 4],
    [4, 5, 6],
    [6, 7, 8, 8, 9, 10],
  ].map((corners, material) => ({
    attributes,
    targets,
    material,
    indices: add(corners, Uint16Array),
  }));

  return { primitives, weights: [0, 0.5], extras: { targetNames: ["笑い", "a <b>"] } };
}

/** Hangs on no joint, and has a morph of its own. */
function flag(add, random) {
  const attributes = { POSITION: add(rowsOf(3, () => random(3))) };
  const targets = [{ POSITION: add([random(3), [0, 0, 0], [0, 0, 0]]) }];
  return { primitives: [{ attributes, targets, material: 3 }], extras: { targetNames: ["wave"] } };
}

function clips(add, random) {
  const [BODY, FLAG, LAMP] = [6, 7, 8];
  const turn = () => about(random(3), 2 * random(1)[0]);
  const size = () => random(3).map((value) => 1 + value / 4);
  const value = { translation: () => random(3), rotation: turn, scale: size };
  const track = (node, path, interpolation, keys, given) => {
    const make = value[path] ?? (() => random(node === BODY ? 2 : 1));
    const slope = () => random(make().length);
    const cubic = interpolation === "CUBICSPLINE";
    const rows = given ?? keys.flatMap(() => (cubic ? [slope(), make(), slope()] : [make()]));
    const output = add(path === "weights" ? rows.flat() : rows);
    return { target: { node, path }, sampler: { input: add(keys), output, interpolation } };
  };
  const clip = (name, tracks) => ({
    name,
    samplers: tracks.map(({ sampler }) => sampler),
    channels: tracks.map(({ target }, sampler) => ({ target, sampler })),
  });
  const everyPath = (kind) => [
    track(0, "translation", kind, [0, 0.5, 2]),
    track(0, "rotation", kind, [0.25, 1, 1.5]),
    track(1, "rotation", kind, [0, 2]),
    track(2, "scale", kind, [0.5, 1, 2]),
    track(LAMP, "rotation", kind, [0, 1]),
    track(BODY, "weights", kind, [0, 1, 2]),
  ];

  return [
    ...["STEP", "LINEAR", "CUBICSPLINE"].map((kind) => clip(kind, everyPath(kind))),
    clip("jumps & <late>", [
      track(0, "translation", "LINEAR", [1, 1, 2, 2, 2, 3, 3]),
      track(0, "rotation", "STEP", [1.5, 2.5]),
      track(5, "translation", "CUBICSPLINE", [1, 2, 2, 3]),
    ]),
    clip("early", [track(1, "rotation", "LINEAR", [-1, 0, 1])]),
    clip("steps and curves", [
      track(BODY, "weights", "CUBICSPLINE", [0, 0.75, 2]),
      track(FLAG, "weights", "STEP", [0.5, 1, 1.5]),
    ]),
    clip("only the flag", [track(FLAG, "weights", "LINEAR", [0, 1])]),
    clip("vanish", [
      track(LAMP, "rotation", "LINEAR", [0, 1]),
      track(LAMP, "scale", "LINEAR", [0, 1], [size(), [0, 0, 0]]),
    ]),
    clip("one key", [track(3, "rotation", "CUBICSPLINE", [0.5])]),
    clip("nothing", [track(9, "translation", "LINEAR", [0.5, 1.5])]),
  ];
}

const MATERIALS = [
  {
    name: 'cut "out" <布>',
    pbrMetallicRoughness: { baseColorTexture: { index: 0 } },
    alphaMode: "MASK",
    alphaCutoff: 0.25,
    doubleSided: true,
  },
  { name: "veil", pbrMetallicRoughness: { baseColorTexture: { index: 1 } }, alphaMode: "BLEND" },
  {
    name: "glass",
    pbrMetallicRoughness: { baseColorFactor: [0.5, 0.25, 0.125, 0.5] },
    alphaMode: "BLEND",
  },
  { name: "glow", extensions: { KHR_materials_unlit: {} } },
];

export function oddityGltf() {
  const { add, finish } = gltfBuilder();
  const random = seeded(11);
  const children = [[1, 4], [2], [3, 8]];
  const joints = JOINT_NAMES.map((name, index) => ({
    name,
    translation: random(3),
    rotation: normalize(random(4)),
    scale: index === 4 ? [1, -1.5, 0.75] : [1, 1, 1],
    children: children[index],
  }));
  const binds = joints.map(() => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...random(3), 1]);
  const lamp = {
    primitives: [{ attributes: { POSITION: add(rowsOf(3, () => random(3))) }, material: 3 }],
  };

  return finish({
    scenes: [{ nodes: [0, 5, 6, 7, 9] }],
    nodes: [
      ...joints,
      { name: "body", mesh: 0, skin: 0 },
      { name: "flag", mesh: 1, translation: [2, 0, 0] },
      { name: "lamp", mesh: 2 },
      { name: "empty" },
    ],
    skins: [{ joints: [0, 1, 2, 3, 4, 5], inverseBindMatrices: add(binds) }],
    meshes: [body(add, random), flag(add, random), lamp],
    animations: clips(add, random),
    materials: MATERIALS,
    textures: [{ source: 0, sampler: 0 }, { source: 0 }],
    samplers: [{ wrapS: 33071, wrapT: 33648 }],
    images: [{ name: "red", uri: `data:image/png;base64,${PNG.toString("base64")}` }],
    extensionsUsed: ["KHR_materials_unlit"],
  });
}
