// Dark cards that face the eye, so that a diagram can be read against any wall and any clothes.

import {
  InstancedMesh,
  Matrix4,
  MeshBasicMaterial,
  type Quaternion,
  Shape,
  ShapeGeometry,
  Vector3,
} from "three";
import { Layer } from "../draw/night";

/** For an adult, in metres. */
const VEIL = { width: 1.4, height: 2.2, corner: 0.1 };

function cardShape(): Shape {
  const { width, height, corner } = VEIL;
  const shape = new Shape();

  for (let quarter = 0; quarter < 4; quarter++) {
    const [from, middle, to] = [0, 0.5, 1].map((part) => ((quarter + part) * Math.PI) / 2) as [
      number,
      number,
      number,
    ];
    const x = Math.sign(Math.cos(middle)) * (width / 2 - corner);
    const y = Math.sign(Math.sin(middle)) * (height / 2 - corner);

    shape.absarc(x, y, corner, from, to);
  }
  return shape;
}

export class Veils {
  readonly mesh: InstancedMesh<ShapeGeometry, MeshBasicMaterial>;

  constructor(limit: number) {
    const paint = { color: "#0b1024", opacity: 0.66, transparent: true, depthTest: false };

    this.mesh = new InstancedMesh(
      new ShapeGeometry(cardShape()),
      new MeshBasicMaterial(paint),
      limit,
    );
    Object.assign(this.mesh, { frustumCulled: false, renderOrder: Layer.veil, visible: false });
  }

  update(cards: { centre: Vector3; size: number }[], facing: Quaternion): void {
    const { mesh } = this;

    for (const [index, { centre, size }] of cards.entries()) {
      mesh.setMatrixAt(index, new Matrix4().compose(centre, facing, new Vector3().setScalar(size)));
    }
    mesh.count = cards.length;
    mesh.visible = cards.length > 0;
    mesh.instanceMatrix.needsUpdate = true;
  }

  dispose(): void {
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
    this.mesh.dispose();
  }
}
