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
