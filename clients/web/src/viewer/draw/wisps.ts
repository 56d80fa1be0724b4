// Motes that drift off ghosts. Each is a formula of the scene's time, so a pause holds them too.

import { type Color, Vector3 } from "three";
import type { Sprites } from "./sprites";

interface Wisp {
  born: number;
  life: number;
  origin: Vector3;
  velocity: Vector3;
  radius: number;
  color: Color;
}

const WISP_LIMIT = 600;

export class Wisps {
  private wisps: Wisp[] = [];

  /** `count` may have a fraction, which is the chance of one more. */
  scatter(count: number, from: Omit<Wisp, "velocity">, spread: number, speed: number): void {
    for (let left = count; left > Math.random() && this.wisps.length < WISP_LIMIT; left--) {
      const direction = new Vector3().randomDirection();

      this.wisps.push({
        ...from,
        life: from.life * (0.5 + Math.random()),
        origin: from.origin.clone().addScaledVector(direction, spread * Math.random()),
        velocity: direction.multiplyScalar(speed * (0.4 + Math.random())),
      });
    }
  }

  draw(sprites: Sprites, time: number): void {
    this.wisps = this.wisps.filter(({ born, life }) => time >= born && time < born + life);

    for (const { born, life, origin, velocity, radius, color } of this.wisps) {
      const left = 1 - (time - born) / life;
      const centre = origin.clone().addScaledVector(velocity, (life * (1 - left * left)) / 2);

      sprites.add({
        shape: "spark",
        centre,
        radius: radius * (0.4 + 0.6 * left),
        color,
        strength: left,
      });
    }
  }
}
