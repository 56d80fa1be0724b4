// Lines over the picture: flight lines, colliders, and marks for entities that have no model.

import {
  BufferAttribute,
  BufferGeometry,
  Color,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Vector3,
} from "three";
import type { Collider, EntityState, Sample, StackEntry, Vector } from "../../sdk";
import { matrixOf } from "../matrices";
import type { Actor } from "./cast";
import { Layer } from "./night";

const VERTEX_LIMIT = 400_000;
const CIRCLE_STEPS = 20;
const WORLD = new Matrix4();

const COLORS = {
  line: new Color("#ff7ad9"),
  collider: new Color("#ffe066"),
  plane: new Color("#6b6a5a"),
  cone: new Color("#5cffce"),
  axes: ["#ff6b6b", "#7be07b", "#6ba8ff"].map((color) => new Color(color)),
};

/** Around an axis (0 to 2 for X to Z), `offset` along it. */
function circle(axis: number, radius: number, offset = 0): Vector[] {
  return Array.from({ length: CIRCLE_STEPS + 1 }, (_, step) => {
    const angle = (2 * Math.PI * step) / CIRCLE_STEPS;
    const point: Vector = [offset, offset, offset];

    point[(axis + 1) % 3] = radius * Math.cos(angle);
    point[(axis + 2) % 3] = radius * Math.sin(angle);
    return point;
  });
}

const sphere = (radius: number) => [0, 1, 2].map((axis) => circle(axis, radius));

function capsule(radius: number, height: number): Vector[][] {
  const half = Math.max(height / 2 - radius, 0);
  const drawnOut = (ring: Vector[]) => {
    const points = ring.slice(1).map(([x, y, z]): Vector => [x, y + (y > 0 ? half : -half), z]);
    return [...points, ...points.slice(0, 1)];
  };

  return [
    circle(1, radius, half),
    circle(1, radius, -half),
    drawnOut(circle(0, radius)),
    drawnOut(circle(2, radius)),
  ];
}

function box([width, height, depth]: Vector): Vector[][] {
  const ring = (y: number) =>
    [0, 1, 3, 2, 0].map(
      (bits): Vector => [((bits & 1) - 0.5) * width, y, ((bits >> 1) - 0.5) * depth],
    );
  const [top, bottom] = [ring(height / 2), ring(-height / 2)];

  return [
    top,
    bottom,
    ...top.slice(1).map(([x, y, z]): Vector[] => [
      [x, y, z],
      [x, -y, z],
    ]),
  ];
}

function grid(half: number, spacing: number): Vector[][] {
  const lines: Vector[][] = [];
  for (let at = -half; at <= half; at += spacing) {
    lines.push(
      [
        [at, 0, -half],
        [at, 0, half],
      ],
      [
        [-half, 0, at],
        [half, 0, at],
      ],
    );
  }
  return lines;
}

function outline(collider: Collider): Vector[][] {
  switch (collider.shape) {
    case "sphere":
      return sphere(collider.radius ?? 0.5);
    case "capsule":
      return capsule(collider.radius ?? 0.5, collider.height ?? 2);
    case "box":
      return box(collider.size ?? [1, 1, 1]);
    case "plane":
      return grid(10, 2);
    default:
      // A mesh draws its own edges, since only the shader knows where they are.
      return [];
  }
}

function cone({ range, cone: angle }: StackEntry): Vector[][] {
  const rim = circle(
    1,
    Number(range) * Math.sin(Number(angle)),
    Number(range) * Math.cos(Number(angle)),
  );
  const sides = rim
    .filter((_, step) => step % 5 === 1)
    .map((point): Vector[] => [[0, 0, 0], point]);

  return [rim, ...sides];
}

export class Overlay {
  readonly mesh = new LineSegments(
    new BufferGeometry(),
    new LineBasicMaterial({
      vertexColors: true,
      transparent: true,
      opacity: 0.9,
      depthWrite: false,
    }),
  );
  shown = false;
  /** By entity, from the `lines` route. */
  lines = new Map<string, Vector[]>();

  private positions = new BufferAttribute(new Float32Array(0), 3);
  private colors = this.positions;
  private count = 0;
  private readonly point = new Vector3();

  constructor() {
    this.mesh.frustumCulled = false;
    this.mesh.renderOrder = Layer.line;
  }

  update(actors: Actor[], { entities }: Sample): void {
    this.count = 0;
    for (const actor of actors) {
      const state = entities.get(actor.name);
      if (state?.visible && (this.shown || actor.bare)) {
        this.addActor(actor, state);
      }
    }

    this.mesh.visible = this.count > 0;
    this.mesh.material.depthTest = !this.shown;
    this.mesh.geometry.setDrawRange(0, this.count);
    this.positions.needsUpdate = true;
    this.colors.needsUpdate = true;
  }

  dispose(): void {
    this.mesh.removeFromParent();
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
  }

  private addActor({ name, definition, drawn, goal }: Actor, state: EntityState): void {
    const { collider, motion = [] } = definition;
    const unscaled = matrixOf({ ...state, scale: [1, 1, 1] });

    // A bare plane is the floor, and the ground already shows that.
    if (collider && (this.shown || collider.shape !== "plane")) {
      this.add(
        outline(collider),
        matrixOf(state),
        collider.shape === "plane" ? COLORS.plane : COLORS.collider,
      );
    }
    if (!drawn && !collider && (this.shown || !goal)) {
      for (const [axis, color] of COLORS.axes.entries()) {
        const tip = [0, 1, 2].map((each) => (each === axis ? 0.5 : 0)) as Vector;
        this.add([[[0, 0, 0], tip], circle(axis, 0.12)], unscaled, color);
      }
    }
    this.add([state.chain?.links ?? []], WORLD, COLORS.collider);
    if (!this.shown) {
      return;
    }

    if (state.flight?.phase !== "captured") {
      this.add([this.lines.get(name) ?? []], WORLD, COLORS.line);
    }
    for (const entry of motion) {
      if (entry.type === "flight" && state.flight?.phase === "flying") {
        this.add(sphere(Number(entry.radius)), unscaled, COLORS.collider);
      } else if (entry.type === "cleaner") {
        this.add(cone(entry), unscaled, COLORS.cone);
      }
    }
  }

  private add(polylines: Vector[][], matrix: Matrix4, color: Color): void {
    for (const points of polylines) {
      for (let index = 1; index < points.length && this.makeRoom(); index++) {
        this.addVertex(points[index - 1] as Vector, matrix, color);
        this.addVertex(points[index] as Vector, matrix, color);
      }
    }
  }

  private addVertex(position: Vector, matrix: Matrix4, color: Color): void {
    const { x, y, z } = this.point.fromArray(position).applyMatrix4(matrix);

    this.positions.setXYZ(this.count, x, y, z);
    this.colors.setXYZ(this.count++, color.r, color.g, color.b);
  }

  /** For one more segment. False at the limit. */
  private makeRoom(): boolean {
    if (this.count === this.positions.count && this.count < VERTEX_LIMIT) {
      const larger = ({ array }: BufferAttribute) => {
        const values = new Float32Array(3 * Math.max(2 * this.count, 1024));
        values.set(array);
        return new BufferAttribute(values, 3);
      };

      this.positions = larger(this.positions);
      this.colors = larger(this.colors);
      this.mesh.geometry.dispose();
      this.mesh.geometry
        .setAttribute("position", this.positions)
        .setAttribute("color", this.colors);
    }
    return this.count < this.positions.count;
  }
}
