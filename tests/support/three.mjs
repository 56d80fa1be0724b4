// Loads GLB and COLLADA with three.js's own loaders, in Node, and asks where the points are.
//
// three.js skins with a point's four heaviest weights, scaled up to sum to 1. To check points that
// have more, its result is scaled back down, and the lighter weights are added with its matrices.

import { DOMParser } from "@xmldom/xmldom";
import * as three from "../../clients/web/node_modules/three/build/three.module.js";
import { ColladaLoader } from "../../clients/web/node_modules/three/examples/jsm/loaders/ColladaLoader.js";
import { GLTFLoader } from "../../clients/web/node_modules/three/examples/jsm/loaders/GLTFLoader.js";

const loading = [];

/** Stands in for <img>. It fetches its address, but decodes nothing. */
class Image extends EventTarget {
  set src(url) {
    const loaded = fetch(url).then(async (response) => {
      this.bytes = Buffer.from(await response.arrayBuffer());
      this.dispatchEvent(new Event("load"));
    });
    loading.push(loaded);
  }
}

/** Set late, since the validator takes a `document` to mean that it is starting in a browser. */
const BROWSER = { DOMParser, self: globalThis, document: { createElementNS: () => new Image() } };

function meshesOf(scene) {
  const meshes = [];
  scene.traverse((object) => object.isMesh && meshes.push(object));
  return meshes;
}

async function loadGlb(bytes) {
  const file = new Uint8Array(bytes).buffer;
  const { scene, animations } = await new GLTFLoader().parseAsync(file, "");

  const lightWeights = ({ geometry: { attributes } }, vertex) => {
    const found = [];
    for (let set = 1; attributes[`joints_${set}`]; set++) {
      const pair = [attributes[`joints_${set}`], attributes[`weights_${set}`]];
      found.push(...[0, 1, 2, 3].map((k) => pair.map((each) => each.getComponent(vertex, k))));
    }
    return found;
  };
  const pointOf = (mesh, vertex) => mesh.geometry.attributes._point.getX(vertex);
  return { scene, animations, pointOf, lightWeights, isMorphed: () => false };
}

function colladaWeights(skin) {
  let at = 0;
  return (skin?.vertexWeights.vcount ?? []).map((count) =>
    Array.from({ length: count }, () => {
      const { v, inputs } = skin.vertexWeights;
      return [v[at++], skin.sources[inputs.WEIGHT.id].array[v[at++]]];
    }),
  );
}

/** The loader ignores morphs, so it cannot be right about the points that they move. */
function colladaMorphs(text, { geometries }) {
  const weights = text.match(/id="morph-weights-array"[^>]*>([^<]*)/)?.[1].split(" ") ?? [];
  const moves = (morph, point) =>
    geometries[`morph-${morph}`].sources[`morph-${morph}-positions`].array
      .slice(3 * point, 3 * point + 3)
      .some(Boolean);

  return (point, playing) =>
    weights.some((weight, morph) => (playing || weight !== "0") && moves(morph, point));
}

function loadCollada(bytes) {
  const text = String(bytes);
  const { scene, library } = new ColladaLoader().parse(text, "");
  const corners = (library.geometries["the-mesh"]?.primitives ?? []).flatMap(({ p }) => p);
  const weights = colladaWeights(library.controllers["the-skin"]?.skin);
  const pointOf = (_, vertex) => corners[2 * vertex];

  return {
    scene,
    animations: scene.animations,
    pointOf,
    lightWeights: (mesh, vertex) => weights[pointOf(mesh, vertex)]?.slice(4) ?? [],
    isMorphed: colladaMorphs(text, library),
  };
}

function positionOf(mesh, vertex, lightWeights) {
  const position = mesh.getVertexPosition(vertex, new three.Vector3());

  if (lightWeights.length > 0) {
    const bound = three.Mesh.prototype.getVertexAttribute.call(
      mesh,
      "position",
      vertex,
      new three.Vector3(),
    );
    const { bones, boneInverses } = mesh.skeleton;

    position.multiplyScalar(lightWeights.reduce((rest, [, weight]) => rest - weight, 1));
    for (const [joint, weight] of lightWeights) {
      const moved = bound.clone().applyMatrix4(boneInverses[joint]);
      position.addScaledVector(moved.applyMatrix4(bones[joint].matrixWorld), weight);
    }
  }
  return position.applyMatrix4(mesh.matrixWorld).toArray();
}

function pointsOf(file, clip, time) {
  const mixer = new three.AnimationMixer(file.scene);
  const points = new Map();

  if (clip !== undefined) {
    // ColladaLoader takes a clip to start at 0, so the time is set, not played up to.
    mixer.clipAction(file.animations[clip]).play().time = time;
    mixer.update(0);
  }
  file.scene.updateMatrixWorld(true);

  for (const mesh of meshesOf(file.scene)) {
    for (let vertex = 0; vertex < mesh.geometry.attributes.position.count; vertex++) {
      const point = file.pointOf(mesh, vertex);

      if (!points.has(point) && !file.isMorphed(point, clip !== undefined)) {
        points.set(point, positionOf(mesh, vertex, file.lightWeights(mesh, vertex)));
      }
    }
  }
  mixer.stopAllAction();
  return points;
}

/**
 * `format` is "glb" or "dae". `points(clip, time)` gives a Map from our points' indices to their
 * places; at rest, with no arguments. A texture's image has its file as `bytes`.
 */
export async function loadInThree(bytes, format) {
  const { warn, debug } = console;
  const warnings = [];

  Object.assign(globalThis, BROWSER);
  Object.assign(console, { warn: (...words) => warnings.push(words.join(" ")), debug() {} });
  try {
    const file = await (format === "glb" ? loadGlb : loadCollada)(bytes);
    await Promise.all(loading.splice(0));

    return {
      meshes: meshesOf(file.scene),
      clips: file.animations,
      warnings: warnings.filter((warning) => !/Morph target animation not supported/.test(warning)),
      points: (clip, time) => pointsOf(file, clip, time),
    };
  } finally {
    Object.assign(console, { warn, debug });
  }
}
