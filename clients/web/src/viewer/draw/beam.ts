// The draught of one cleaner: a swirling horn of air, and specks that it draws in.

import {
  type Color,
  CylinderGeometry,
  MathUtils,
  Mesh,
  type ShaderMaterial,
  Vector2,
  Vector3,
} from "three";
import type { EntityState, StackEntry } from "../../sdk";
import { Layer, LIGHT_AND_SHADE, type Night } from "./night";
import { scatter } from "./patterns";
import beamFragment from "./shaders/beam.fragment.glsl";
import beamVertex from "./shaders/beam.vertex.glsl";
import type { Sprites } from "./sprites";

const SPECKS = 48;
const LONGEST = 26;
const WIDEST_CONE = 0.7;

export class Beam {
  readonly mesh: Mesh<CylinderGeometry, ShaderMaterial>;
  /** Eases between 0 and 1 as the cleaner is switched. */
  power = 0;

  private readonly reach = new Vector2();
  private readonly color = new Vector3();

  constructor(night: Night) {
    const tube = new CylinderGeometry(1, 1, 1, 28, 12, true).translate(0, 0.5, 0);
    const uniforms = { reach: { value: this.reach }, color: { value: this.color } };

    this.mesh = new Mesh(
      tube,
      night.material(beamVertex, beamFragment, { ...LIGHT_AND_SHADE, uniforms }),
    );
    this.mesh.frustumCulled = false;
    this.mesh.renderOrder = Layer.beam;
  }

  update(state: EntityState, cleaner: StackEntry, tint: Color, elapsed: number): void {
    const length = Math.min(Number(cleaner.range), LONGEST);

    this.power = MathUtils.damp(this.power, state.cleaner?.on ? 1 : 0, 12, elapsed);
    this.reach.set(length, length * Math.tan(Math.min(Number(cleaner.cone), WIDEST_CONE)));
    this.color.set(Math.sqrt(tint.r), Math.sqrt(tint.g), Math.sqrt(tint.b));
    this.color.multiplyScalar(0.55 * this.power);
    this.mesh.visible = this.power > 0.01;
    this.mesh.position.set(...state.position);
    this.mesh.quaternion.set(...state.rotation);
    this.mesh.updateMatrix();
  }

  addSpecks(sprites: Sprites, color: Color, time: number): void {
    for (let speck = 0; speck < SPECKS && this.mesh.visible; speck++) {
      const left =
        1 - MathUtils.euclideanModulo(time * (0.7 + scatter(speck, 1)) + scatter(speck), 1);
      const centre = this.speckAt(speck, left);

      sprites.add({
        shape: "spark",
        centre,
        axis: this.speckAt(speck, left + 0.018).sub(centre),
        radius: 0.018 + 0.045 * left,
        color,
        strength: this.power * Math.min(3 * (1 - left), 1),
      });
    }
  }

  dispose(): void {
    this.mesh.removeFromParent();
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
  }

  /** `left` is the share of its way that the speck has yet to go. */
  private speckAt(speck: number, left: number): Vector3 {
    const along = 0.55 * left * left;
    const radius = (0.15 + 1.6 * this.reach.y * along ** 0.8) * (0.4 + 0.6 * scatter(speck, 2));
    const angle = 2 * Math.PI * scatter(speck, 3) + 5 * left;
    const point = new Vector3(
      radius * Math.cos(angle),
      along * this.reach.x,
      radius * Math.sin(angle),
    );

    return point.applyMatrix4(this.mesh.matrix);
  }
}
