// Skeletons over the picture: a ball for each joint, and a spindle from it to each child.

import { Color, Group, IcosahedronGeometry, LatheGeometry, Vector2 } from "three";
import { Pieces } from "../draw/pieces";
import type { Limb } from "./skeletons";

export const BONE_COLORS = {
  free: new Color("#8fd8ff"),
  held: new Color("#ff8fdf"),
  picked: new Color("#ffc233"),
};

const SPINDLE = [new Vector2(0, 0), new Vector2(1, 0.15), new Vector2(0, 1)];

export class Bones {
  readonly group = new Group();

  private readonly balls = new Pieces(new IcosahedronGeometry(1, 1));
  private readonly spindles = new Pieces(new LatheGeometry(SPINDLE, 4));

  constructor() {
    this.group.add(this.balls.mesh, this.spindles.mesh);
  }

  update(limbs: Limb[], colorOf: (limb: Limb) => Color): void {
    for (const limb of limbs) {
      const { head, tails, radius } = limb;
      const color = colorOf(limb);

      this.balls.add(head, head, radius, color);
      for (const tail of tails) {
        this.spindles.add(head, tail, Math.min(1.6 * radius, 0.12 * head.distanceTo(tail)), color);
      }
    }
    this.balls.flush();
    this.spindles.flush();
  }

  dispose(): void {
    this.group.removeFromParent();
    this.balls.dispose();
    this.spindles.dispose();
  }
}
