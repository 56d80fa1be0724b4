// All that is drawn over a scene's climbers.

import { type Camera, Group, Vector3 } from "three";
import type { Subject } from "../play/follower";
import { type Climber, isFalling } from "./climber";
import type { Climbing } from "./climbing";
import { drawMarks } from "./marks";
import { PhysicsDiagram } from "./physics";
import { Sketch } from "./sketch";
import { Veils } from "./veils";

/** For an adult, in metres: from a climber to its physics alone. */
const BESIDE = 1.4;

/** Only so many climbers get a diagram. */
const LIMIT = 16;

/** A ragdoll has bodies of its own, and no springs. */
const isRigid = (climber: Climber) => !(isFalling(climber) && climber.settings.ragdoll);

export class Diagrams {
  readonly group = new Group();
  /** `physics` puts the body and its springs beside the climber. The forces go where those are. */
  readonly shown = { forces: false, physics: false };

  private readonly sketch = new Sketch();
  private readonly veils = new Veils(LIMIT);

  constructor(private readonly camera: Camera) {
    this.group.add(this.sketch.group, this.veils.mesh);
  }

  /** A climber with its diagram, for the camera to follow. */
  subjectOf(climber: Climber): Subject {
    const { centre, size, wall } = climber;
    return { centre, size, front: wall?.plane.normal, beside: this.shiftOf(climber) };
  }

  update(climbing: Climbing): void {
    const { sketch, shown, camera } = this;
    const climbers =
      shown.forces || shown.physics ? climbing.climbers.filter(isRigid).slice(0, LIMIT) : [];

    for (const climber of climbers) {
      const diagram = new PhysicsDiagram(sketch, climber, this.shiftOf(climber));

      diagram.drawMechanism();
      if (shown.forces) {
        diagram.drawLoads();
      }
    }
    this.veils.update(
      climbers.map((each) => ({ centre: this.shiftOf(each).add(each.centre), size: each.size })),
      camera.quaternion,
    );
    drawMarks(sketch, climbing, camera.position);
    sketch.flush();
  }

  dispose(): void {
    this.group.removeFromParent();
    this.sketch.dispose();
    this.veils.dispose();
  }

  private shiftOf({ wall, size }: Climber): Vector3 {
    const right = wall?.right.clone() ?? new Vector3(1, 0, 0);
    return right.multiplyScalar(this.shown.physics ? -BESIDE * size : 0);
  }
}
