// A climber's physics as a diagram: one rigid body, on four springs, and the loads on it.
//
// Lengths are in metres for an adult, and grow with the climber.

import { Color, MathUtils, Quaternion, Vector3 } from "three";
import { FORCE_COLORS } from "../palette";
import type { Climber, Limb } from "./climber";
import type { Sketch } from "./sketch";

const G = 9.81;

/** The arrow of 1 g. Arrows go by the square root, so that a limb's 10 g stays in the picture. */
const ARROW = 0.38;
const SHAFT = 0.011;
const WIRE = 0.005;
const COIL = { turns: 7, width: 0.028 };
const BODY_DEPTH = 0.16;
const SWIRL = 0.27;

/** In g: less than this is not drawn. A torque counts as a force at the rim of its swirl. */
const SLIGHT = 0.02;

const COLORS = Object.fromEntries(
  Object.entries(FORCE_COLORS).map(([name, color]) => [name, new Color(color)]),
) as Record<keyof typeof FORCE_COLORS, Color>;

/** Beyond the sizes that people have, the server's forces grow with the figure. */
const forceScaleOf = ({ size }: Climber) => size / MathUtils.clamp(size, 0.5, 2);

function springColor({ grips, force, root, target }: Limb): Color {
  const pulls = force.dot(target.clone().sub(root)) > 0;
  return grips ? COLORS[pulls ? "pull" : "push"] : COLORS.slack;
}

/** Draws it `shift` away from where it is. */
export class PhysicsDiagram {
  constructor(
    private readonly sketch: Sketch,
    private readonly climber: Climber,
    private readonly shift: Vector3,
  ) {}

  drawMechanism(): void {
    const { sketch, climber } = this;
    const { size } = climber;

    this.drawBody();
    for (const limb of Object.values(climber.limbs)) {
      const root = this.moved(limb.root);
      const end = this.moved(limb.grips ? limb.target : limb.end);
      const color = springColor(limb);

      if (limb.grips) {
        sketch.coil(root, end, COIL.turns, COIL.width * size, WIRE * size, color);
      } else {
        sketch.line([root, end], WIRE * size, color);
      }
      sketch.ball(root, 0.016 * size, COLORS.body);
      sketch.ball(end, 0.026 * size, color);
    }
  }

  drawLoads(): void {
    const { centre, limbs, settings, state } = this.climber;
    const weight = Number(settings.gravity) * forceScaleOf(this.climber);

    for (const limb of Object.values(limbs)) {
      this.drawForce(limb.root, limb.force, springColor(limb));
    }
    this.drawForce(centre, new Vector3(0, -weight, 0), COLORS.gravity);
    this.drawForce(centre, new Vector3(...state.balance.force), COLORS.balance);
    this.drawTorque(new Vector3(...state.body.torque));
  }

  private moved(point: Vector3): Vector3 {
    return point.clone().add(this.shift);
  }

  private inG(force: number): number {
    return force / (G * forceScaleOf(this.climber));
  }

  /** A box in the body's own axes, from the hips to the shoulders. */
  private drawBody(): void {
    const { sketch, climber } = this;
    const { centre, limbs, size, state } = climber;
    const rotation = new Quaternion(...state.body.rotation);
    const between = (a: Limb, b: Limb) => a.root.clone().lerp(b.root, 0.5).distanceTo(centre);
    const width = limbs.left_hand.root.distanceTo(limbs.right_hand.root);
    const rim = (height: number) =>
      [0, 1, 3, 2, 0].map((bits) =>
        new Vector3(((bits & 1) - 0.5) * width, height, ((bits >> 1) - 0.5) * BODY_DEPTH * size)
          .applyQuaternion(rotation)
          .add(this.moved(centre)),
      );
    const top = rim(between(limbs.left_hand, limbs.right_hand));
    const bottom = rim(-between(limbs.left_foot, limbs.right_foot));
    const uprights = top.slice(1).map((corner, index) => [corner, bottom[index + 1] as Vector3]);

    for (const edges of [top, bottom, ...uprights]) {
      sketch.line(edges, WIRE * size, COLORS.body);
    }
    sketch.ball(this.moved(centre), 0.03 * size, COLORS.body);
  }

  private drawForce(at: Vector3, force: Vector3, color: Color): void {
    const { size } = this.climber;
    const strength = this.inG(force.length());

    if (strength > SLIGHT) {
      const way = force.clone().setLength(ARROW * size * Math.sqrt(strength));
      this.sketch.arrow(this.moved(at), way, SHAFT * size, color);
    }
  }

  private drawTorque(torque: Vector3): void {
    const { centre, size } = this.climber;
    const strength = this.inG(torque.length() / (SWIRL * size));

    if (strength > SLIGHT) {
      const turns = Math.min((ARROW * Math.sqrt(strength)) / (2 * Math.PI * SWIRL), 0.85);
      const axis = torque.setLength(SWIRL * size);

      this.sketch.swirl(this.moved(centre), axis, turns, SHAFT * size, COLORS.torque);
    }
  }
}
