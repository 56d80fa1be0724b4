import type { Client, Input, SceneStream } from "../sdk";

/** A running scene, and both ways to reach it. */
export interface Link {
  client: Client;
  scene: string;
  stream: SceneStream;
}

/**
 * Applies the inputs that end a gesture, with a step if the scene is paused. Gives a time just
 * before the tick that shows them.
 */
export async function commit({ client, scene, stream }: Link, inputs: Input[]): Promise<number> {
  const { tick } = await client.sendInputs(scene, inputs);

  if (stream.clock.paused) {
    await client.step(scene);
  }
  return (tick - 1e-3) / (stream.scene?.tick_rate ?? 1);
}

/** Sends inputs in their order while the scene runs, and else as `commit` does. */
export async function send(link: Link, inputs: Input[]): Promise<void> {
  if (link.stream.clock.paused) {
    await commit(link, inputs);
  } else if (!link.stream.send(inputs)) {
    await link.client.sendInputs(link.scene, inputs);
  }
}
