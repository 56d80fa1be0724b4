// What shows that a thing can be dragged: a knob on each that is not seen, and for the one at hand
// a ring around it and, if it is free in space, a plumb line, which tells what it is above.

import {
  BufferGeometry,
  CircleGeometry,
  Group,
  InstancedMesh,
  Line,
  LineBasicMaterial,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  RingGeometry,
  Vector3,
} from "three";
import { Layer } from "../draw/night";
import type { Stage } from "../draw/stage";
import type { Handle } from "./handle";

const COLOR = "#19d9a0";
const KNOB_LIMIT = 64;

/** Radii, in pixels. */
const KNOB = 6;
const SMALLEST_RING = 16;

export class Guide {
  readonly group = new Group();

  private readonly paint = new MeshBasicMaterial({
    color: COLOR,
    depthTest: false,
    transparent: true,
  });
  private readonly knobs = new InstancedMesh(new CircleGeometry(1, 20), this.paint, KNOB_LIMIT);
  private readonly ring = new Mesh(new RingGeometry(1.05, 1.08, 64), this.paint);
  private readonly plumb = new Line(
    new BufferGeometry().setFromPoints([new Vector3(), new Vector3(0, -1, 0)]),
    new LineBasicMaterial({ color: COLOR }),
  );

  constructor(private readonly stage: Stage) {
    for (const part of [this.knobs, this.ring, this.plumb]) {
      Object.assign(part, { frustumCulled: false, renderOrder: Layer.line, visible: false });
      this.group.add(part);
    }
  }

  update(handles: Handle[], atHand: Handle | undefined): void {
    const { camera, night } = this.stage;
    const { ring, plumb } = this;
    const knobs = handles.filter(({ unseen }) => unseen).map((handle) => handle.place().center);

    this.knobs.count = Math.min(knobs.length, KNOB_LIMIT);
    this.knobs.visible = knobs.length > 0;
    this.knobs.instanceMatrix.needsUpdate = true;
    for (const [index, point] of knobs.slice(0, KNOB_LIMIT).entries()) {
      const scale = new Vector3().setScalar(KNOB * this.stage.pixelAt(point));
      this.knobs.setMatrixAt(index, new Matrix4().compose(point, camera.quaternion, scale));
    }

    ring.visible = atHand !== undefined;
    plumb.visible = ring.visible && !atHand?.surface;
    if (atHand) {
      const { center, radius } = atHand.place();

      ring.position.copy(center);
      ring.scale.setScalar(Math.max(radius, SMALLEST_RING * this.stage.pixelAt(center)));
      ring.lookAt(camera.position);
      plumb.position.copy(center);
      plumb.scale.y = Math.max(center.y - night.groundLevel, 1e-6);
    }
  }

  dispose(): void {
    this.group.removeFromParent();
    this.knobs.dispose();
    for (const { geometry, material } of [this.knobs, this.ring, this.plumb]) {
      geometry.dispose();
      material.dispose();
    }
  }
}
