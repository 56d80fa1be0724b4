// One model of any size, in each format: a rippled tube of quads, with normals and texture
// coordinates, whose points each have four weights on a chain of joints.

const AROUND = 250;
const JOINTS = 64;
const SPACING = 2 / JOINTS;

const range = (count) => Array.from({ length: count }, (_, index) => index);

function pointOf(index, rings) {
  const [u, v] = [(index % AROUND) / AROUND, Math.floor(index / AROUND) / rings];
  const [x, z] = [Math.cos(2 * Math.PI * u), Math.sin(2 * Math.PI * u)];
  const radius = 0.3 + 0.02 * Math.sin(40 * v);
  const first = Math.floor(v * (JOINTS - 3));
  const t = v * (JOINTS - 3) - first;

  return {
    position: [radius * x, 2 * v, radius * z],
    normal: [x, 0, z],
    uv: [u, v],
    joints: [first, first + 1, first + 2, first + 3],
    weights: [0.2 - 0.1 * t, 0.4 - 0.1 * t, 0.3 + 0.1 * t, 0.1 + 0.1 * t],
  };
}

/** `count` is a multiple of 250, and at least 500. */
export function tube(count) {
  const points = range(count).map((index) => pointOf(index, count / AROUND));
  const quads = range(count - AROUND).map((a) => {
    const b = a - (a % AROUND) + ((a + 1) % AROUND);
    return [a, a + AROUND, b + AROUND, b];
  });
  return { points, quads };
}

function packed(Type, rows) {
  const width = rows[0].length;
  const array = new Type(rows.length * width);

  for (const [index, row] of rows.entries()) {
    array.set(row, index * width);
  }
  return Buffer.from(array.buffer);
}

const words = (...values) => packed(Int32Array, [values]);
const floats = (...values) => packed(Float32Array, [values]);
const decimals = (row) => row.map((value) => value.toFixed(6)).join(" ");
const indicesOf = (quads) =>
  packed(
    Uint32Array,
    quads.map(([a, b, c, d]) => [a, b, c, a, c, d]),
  );

function glb({ points, quads }) {
  const field = (name, Type = Float32Array) =>
    packed(
      Type,
      points.map((point) => point[name]),
    );
  const binds = range(JOINTS).map((i) => [
    1,
    0,
    0,
    0,
    0,
    1,
    0,
    0,
    0,
    0,
    1,
    0,
    0,
    -i * SPACING,
    0,
    1,
  ]);
  const arrays = [
    [field("position"), "VEC3", 5126, points.length],
    [field("normal"), "VEC3", 5126, points.length],
    [field("uv"), "VEC2", 5126, points.length],
    [field("joints", Uint16Array), "VEC4", 5123, points.length],
    [field("weights"), "VEC4", 5126, points.length],
    [indicesOf(quads), "SCALAR", 5125, 6 * quads.length],
    [packed(Float32Array, binds), "MAT4", 5126, JOINTS],
  ];
  const attributes = { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2, JOINTS_0: 3, WEIGHTS_0: 4 };
  let size = 0;

  const text = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0, JOINTS] }],
    nodes: [
      ...range(JOINTS).map((i) => ({
        translation: [0, i > 0 ? SPACING : 0, 0],
        children: i + 1 < JOINTS ? [i + 1] : undefined,
      })),
      { mesh: 0, skin: 0 },
    ],
    skins: [{ joints: range(JOINTS), inverseBindMatrices: 6 }],
    meshes: [{ primitives: [{ attributes, indices: 5 }] }],
    accessors: arrays.map(([, type, componentType, count], bufferView) => ({
      bufferView,
      type,
      componentType,
      count,
    })),
    bufferViews: arrays.map(([{ length }]) => {
      size += length;
      return { buffer: 0, byteOffset: size - length, byteLength: length };
    }),
    buffers: [{ byteLength: size }],
  });
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));

  return Buffer.concat([
    words(0x46546c67, 2, 28 + json.length + size, json.length, 0x4e4f534a),
    json,
    words(size, 0x004e4942),
    ...arrays.map(([bytes]) => bytes),
  ]);
}

function source(id, params, rows, stride = params.length) {
  const type = stride === 16 ? "float4x4" : "float";
  const count = (rows.length * rows[0].length) / stride;

  return `<source id="${id}">
<float_array id="${id}-array" count="${count * stride}">${rows.map(decimals).join(" ")}</float_array>
<technique_common><accessor source="#${id}-array" count="${count}" stride="${stride}">
${params.map((name) => `<param name="${name}" type="${type}"/>`).join("")}
</accessor></technique_common></source>`;
}

function collada({ points, quads }) {
  const field = (name, ...params) =>
    source(
      name,
      params,
      points.map((point) => point[name]),
    );
  const binds = range(JOINTS).map((i) => [
    1,
    0,
    0,
    0,
    0,
    1,
    0,
    -i * SPACING,
    0,
    0,
    1,
    0,
    0,
    0,
    0,
    1,
  ]);
  const pairs = ({ joints }, point) =>
    joints.map((joint, k) => `${joint} ${4 * point + k}`).join(" ");
  const openJoint = (i) =>
    `<node id="j${i}" sid="j${i}" type="JOINT"><translate>0 ${i > 0 ? SPACING : 0} 0</translate>`;

  return `<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><up_axis>Y_UP</up_axis></asset>
<library_geometries><geometry id="tube"><mesh>
${field("position", "X", "Y", "Z")}${field("normal", "X", "Y", "Z")}${field("uv", "S", "T")}
<vertices id="vertices"><input semantic="POSITION" source="#position"/></vertices>
<polylist count="${quads.length}"><input semantic="VERTEX" source="#vertices" offset="0"/>
<input semantic="NORMAL" source="#normal" offset="1"/>
<input semantic="TEXCOORD" source="#uv" offset="1"/>
<vcount>${"4 ".repeat(quads.length)}</vcount>
<p>${quads.map((quad) => quad.map((i) => `${i} ${i}`).join(" ")).join(" ")}</p>
</polylist></mesh></geometry></library_geometries>
<library_controllers><controller id="skin"><skin source="#tube">
<source id="joints"><Name_array id="names" count="${JOINTS}">j${range(JOINTS).join(" j")}</Name_array>
<technique_common><accessor source="#names" count="${JOINTS}"><param name="JOINT" type="name"/>
</accessor></technique_common></source>
${source("binds", ["TRANSFORM"], binds, 16)}${field("weights", "WEIGHT")}
<joints><input semantic="JOINT" source="#joints"/><input semantic="INV_BIND_MATRIX" source="#binds"/>
</joints><vertex_weights count="${points.length}">
<input semantic="JOINT" source="#joints" offset="0"/>
<input semantic="WEIGHT" source="#weights" offset="1"/>
<vcount>${"4 ".repeat(points.length)}</vcount><v>${points.map(pairs).join(" ")}</v>
</vertex_weights></skin></controller></library_controllers>
<library_visual_scenes><visual_scene id="scene">
${range(JOINTS).map(openJoint).join("")}${"</node>".repeat(JOINTS)}
<node><instance_controller url="#skin"><skeleton>#j0</skeleton></instance_controller></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>
`;
}

/** With names in UTF-8, four-byte vertex indices and one-byte indices of the other kinds. */
function pmx({ points, quads }) {
  const BDEF4 = 2;
  const bytes = (...values) => Buffer.from(values);
  const text = (name) => Buffer.concat([words(name.length), Buffer.from(name)]);
  const vertex = ({ position, normal, uv, joints, weights }) =>
    Buffer.concat([
      floats(...position, ...normal, ...uv),
      bytes(BDEF4, ...joints),
      floats(...weights, 1),
    ]);
  const bone = (i) => [
    text(`j${i}`),
    text(""),
    floats(0, i * SPACING, 0),
    bytes(i - 1),
    words(0),
    bytes(2, 0),
    floats(0, 0, 0),
  ];
  const material = [
    text("skin"),
    text(""),
    floats(1, 1, 1, 1, 0, 0, 0, 5, 0, 0, 0),
    bytes(0),
    floats(0, 0, 0, 1, 1),
    bytes(-1, -1, 0, 1, 0),
    text(""),
    words(6 * quads.length),
  ];

  return Buffer.concat([
    Buffer.from("PMX "),
    floats(2),
    bytes(8, 1, 0, 4, 1, 1, 1, 1, 1),
    words(0, 0, 0, 0, points.length),
    ...points.map(vertex),
    words(6 * quads.length),
    indicesOf(quads),
    words(0, 1),
    ...material,
    words(JOINTS),
    ...range(JOINTS).flatMap(bone),
    words(0, 0, 0, 0),
  ]);
}

function obj({ points, quads }) {
  const vertex = ({ position, normal, uv }) =>
    `v ${decimals(position)}\nvn ${decimals(normal)}\nvt ${decimals(uv)}\n`;
  const face = (quad) => `f ${quad.map((i) => `${i + 1}/${i + 1}/${i + 1}`).join(" ")}\n`;

  return points.map(vertex).join("") + quads.map(face).join("");
}

export const writers = { glb, collada, pmx, obj };
