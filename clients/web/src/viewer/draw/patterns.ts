// The one texture of the night: a tile of cloud and of paving, made here so that nothing is fetched.

import {
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  MathUtils,
  RepeatWrapping,
} from "three";

const SIZE = 512;
const COURSES = 16;
const STONES_A_COURSE = 10;

/** From 0 to 1, and always the same for the same whole numbers. */
export function scatter(a: number, b = 0): number {
  let bits = Math.imul(a, 0x27d4eb2d) ^ Math.imul(b + 0x9e37, 0x165667b1);

  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

function noise(u: number, v: number, cells: number): number {
  const column = Math.floor(u * cells);
  const row = Math.floor(v * cells);
  const across = MathUtils.smoothstep(u * cells - column, 0, 1);
  const down = MathUtils.smoothstep(v * cells - row, 0, 1);
  const corner = (x: number, y: number) => scatter((x % cells) + 999 * cells, y % cells);
  const edge = (y: number) => MathUtils.lerp(corner(column, y), corner(column + 1, y), across);

  return MathUtils.lerp(edge(row), edge(row + 1), down);
}

function cloud(u: number, v: number): number {
  let sum = 0;
  for (let cells = 4, weight = 0.46; cells <= 64; cells *= 2, weight *= 0.57) {
    sum += weight * noise(u, v, cells);
  }
  return sum;
}

/** A paving stone's shade and its shine. Both fall off into the joints. */
function paving(u: number, v: number): [number, number] {
  const course = Math.floor(v * COURSES);
  const along = (u + scatter(course)) * STONES_A_COURSE;
  const stone = Math.floor(along) % STONES_A_COURSE;
  const rounded = Math.abs(2 * (along % 1) - 1) ** 12 + Math.abs(2 * ((v * COURSES) % 1) - 1) ** 8;
  const grit = noise(u, v, 128);
  const face = 1 - MathUtils.smoothstep(rounded + 0.25 * grit, 0.15, 1);

  return [
    face * (0.45 + 0.35 * scatter(course, stone + 1) + 0.2 * grit),
    face * face * (0.2 + 0.5 * scatter(stone, course + 99) + 0.3 * grit),
  ];
}

export function makePatterns(): DataTexture {
  const texels = new Uint8Array(4 * SIZE * SIZE);

  for (let index = 0; index < SIZE * SIZE; index++) {
    const u = (index % SIZE) / SIZE;
    const v = Math.floor(index / SIZE) / SIZE;
    const [shade, shine] = paving(u, v);

    texels[4 * index] = 255 * cloud(u, v);
    texels[4 * index + 1] = 255 * shade;
    texels[4 * index + 2] = 255 * shine;
  }

  const texture = new DataTexture(texels, SIZE, SIZE);
  texture.wrapS = RepeatWrapping;
  texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = 4;
  texture.needsUpdate = true;
  return texture;
}
