// Where each player stands. No message assigns spots: each viewer reads the others' from the state,
// and of two on one spot, the one who joined later moves. So nobody shifts when a player leaves.

import { Quaternion, Vector3 } from "three";
import type { Definition, EntityInput, Frame, SceneDescription } from "../../sdk";

const ROW = 7;
const ROW_DEPTH = 8;
const ELBOW_ROOM = 2.2;

const restPosition = ({ position }: Definition) => new Vector3(...(position ?? [0, 0, 0]));

export const isCleaner = ({ motion = [] }: Definition) =>
  motion.some(({ type }) => type === "cleaner");

function isMovable({ parent, motion = [] }: Definition): boolean {
  return !parent && !motion.some(({ type }) => type === "path" || type === "flight");
}

/** The spots of one description's `players`, side by side and then in rows behind. */
export class Spots {
  private readonly roots: [name: string, definition: Definition][];
  private readonly right = new Vector3(1, 0, 0);
  private readonly back = new Vector3(0, 0, 1);

  constructor(private readonly scene: SceneDescription) {
    const definitions = Object.entries(scene.document.players ?? {});
    const rotation = definitions.find(([, each]) => isCleaner(each))?.[1].rotation ?? [0, 0, 0, 1];
    const facing = new Vector3(0, 1, 0).applyQuaternion(new Quaternion(...rotation)).setY(0);

    if (facing.length() > 0.1) {
      this.back.copy(facing).normalize().negate();
      this.right.set(this.back.z, 0, -this.back.x);
    }

    this.roots = definitions.filter(([, definition]) => isMovable(definition));

    const across = this.roots.map(([, definition]) => restPosition(definition).dot(this.right));
    this.right.multiplyScalar(Math.max(...across) - Math.min(...across) + ELBOW_ROOM);
  }

  /** The spot that `player` should be on: its present one, unless an earlier player has that. */
  choose(player: string, frame: Frame): number {
    const { players } = this.scene;
    const taken = players.slice(0, players.indexOf(player)).map((each) => this.spotOf(each, frame));
    const present = this.spotOf(player, frame);

    if (!taken.includes(present)) {
      return present;
    }

    const occupied = players.map((each) => this.spotOf(each, frame));
    return [...players.keys()].find((spot) => !occupied.includes(spot)) ?? players.length;
  }

  /** The inputs that carry a player's root entities to a spot. */
  inputs(player: string, spot: number): EntityInput[] {
    return this.roots.flatMap(([name, definition]) => {
      const position = restPosition(definition).add(this.offsetOf(spot)).toArray();
      return this.namesOf(name, player).map((entity) => ({ entity, position, teleport: true }));
    });
  }

  private namesOf(definition: string, player: string): string[] {
    return Object.entries(this.scene.entities)
      .filter(([, origin]) => origin.player === player && origin.definition === definition)
      .map(([name]) => name);
  }

  private offsetOf(spot: number): Vector3 {
    const seat = spot % ROW;
    const sideways = Math.ceil(seat / 2) * (seat % 2 ? -1 : 1);
    const behind = Math.floor(spot / ROW) * ROW_DEPTH;

    return this.right.clone().multiplyScalar(sideways).addScaledVector(this.back, behind);
  }

  private spotOf(player: string, frame: Frame): number {
    const [root] = this.roots;
    const state = root && frame.entities.get(this.namesOf(root[0], player)[0] ?? "");
    if (!state) {
      return 0;
    }

    const offset = new Vector3(...state.position).sub(restPosition(root[1]));
    const sideways = Math.round(offset.dot(this.right) / this.right.lengthSq());
    const seat = sideways < 0 ? -2 * sideways - 1 : 2 * sideways;

    return (
      Math.min(seat, ROW - 1) + ROW * Math.max(Math.round(offset.dot(this.back) / ROW_DEPTH), 0)
    );
  }
}
