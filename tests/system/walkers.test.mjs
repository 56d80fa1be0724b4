import assert from "node:assert/strict";
import { distance, putScene, testServer } from "../support/system.mjs";

testServer(
  "in the walkers preset, planted feet stay put and the lantern is held",
  async (server) => {
    const scene = await putScene(server, { preset: "walkers", paused: true });
    const { entities } = await scene.document();
    const walkers = Object.keys(entities).filter(
      (name) => entities[name].motion?.[0].type === "path",
    );
    const planted = new Set();
    let before = (await scene.state()).entities;

    for (let i = 0; i < 20; i++) {
      await scene.step(3);
      const now = (await scene.state()).entities;

      for (const name of walkers) {
        const { time } = now[name].clips[0];
        const [from, to] = [before, now].map((state) => state[name].joints.ball_l.position);

        // The body goes 60 mm meanwhile, and its turning swings the foot a little.
        if (time > 0.2 && time < 0.6) {
          assert.ok(distance(from, to) < 0.008, `${name} slid by ${distance(from, to)} m`);
          planted.add(name);
        }
      }
      assert.ok(distance(now.lantern.position, now.porter.joints.middle_02_r.position) < 0.04);
      before = now;
    }
    assert.equal(planted.size, 4);
    assert.deepEqual((await scene.status()).warnings, []);
  },
);
