import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadContract } from "../support/contract.mjs";
import {
  add,
  cross,
  dot,
  inverse,
  multiply,
  normalize,
  place,
  rotate,
  seeded,
  subtract,
  times,
  unplace,
} from "../support/poses.mjs";
import { subscribe } from "../support/subscriber.mjs";
import { assertNear, assertProblem, distance, putScene, testServer } from "../support/system.mjs";
import { loadInThree } from "../support/three.mjs";

const folder = process.env.OBAKE_TEST_MODELS;
const LIMBS = ["left_hand", "right_hand", "left_foot", "right_foot"];

/** The preset, paused, with changes to its climber. */
async function bouldering(server, changes = {}) {
  const document = await server.ok("GET", "/v1/presets/bouldering");

  Object.assign(document.entities.climber, changes);
  return putScene(server, { ...document, paused: true });
}

/** The way that an elbow or a knee sticks out, for each metre of the upper bone. */
function bulgeOf({ joints }, limb) {
  const [root, middle, end] = limb.joints.map((name) => joints[name].position);
  const axis = normalize(subtract(end, root));
  const upper = normalize(subtract(middle, root));

  return subtract(upper, times(axis, dot(upper, axis)));
}

/** The preset's wall is the plane z = 0. */
async function assertClimbs(scene) {
  const { holds } = (await scene.document()).entities.climber.motion[0];
  const start = (await scene.state()).entities.climber;
  let before = start;

  for (let i = 0; before.position[1] < start.position[1] + 3; i++) {
    assert.ok(i < 120, `it got only to ${before.position[1]} m`);
    const now = (await scene.step(23)).entities.climber;

    for (const name of LIMBS) {
      const limb = now.limbs[name];
      const end = now.joints[limb.joints[2]].position;

      if (limb.hold !== null) {
        assert.ok(limb.grip && limb.reached);
        assertNear(end, limb.target);
        assert.ok(distance(end, holds[limb.hold]) < 0.3);
      }
      if (limb.hold !== null && limb.hold === before.limbs[name].hold) {
        assertNear(end, before.joints[limb.joints[2]].position);
      }
      if (name.endsWith("foot")) {
        assert.ok(bulgeOf(now, limb)[2] < 0.05, "a knee points away from the wall");
      }
    }
    if (i % 16 === 15) {
      const depth = (await scene.mesh("climber")).positions.reduce(
        (z, point) => Math.min(z, point[2]),
        0,
      );
      assert.ok(depth > -0.02, `its skin is ${-depth} m into the wall`);
    }
    before = now;
  }
}

testServer("the bouldering preset climbs a wall that has each of its holds", async (server) => {
  const scene = await bouldering(server);
  const { holds } = (await scene.document()).entities.climber.motion[0];
  const { positions } = await scene.mesh("wall");

  assert.deepEqual(scene.summary.warnings, []);
  for (const [x, y] of holds) {
    assert.ok(positions.some((point) => point[2] > 0.05 && distance([x, y], point) < 1e-5));
  }
  await assertClimbs(scene);

  // Ten minutes on, it is still on the move.
  const { climber } = (await scene.step(36_000)).entities;
  const later = (await scene.step(400)).entities.climber;
  assert.ok(LIMBS.some((name) => later.limbs[name].hold !== climber.limbs[name].hold));
});

testServer("limbs' inputs and state follow the contract, in any axes", async (server) => {
  const contract = await loadContract(server);
  const scene = await bouldering(server, {
    motion: [
      {
        type: "climber",
        wall_point: [0, 0, 0],
        joints: { head: "head" },
        crouched: { head: [0, 0, 0, 1] },
      },
      { type: "two_bone_ik", joints: ["index_01_l", "index_02_l", "index_03_l"], target: "wall" },
    ],
  });
  const input = { entity: "climber", limb: "left_hand", target: [-30, 10, 160], grip: true };

  contract.check("Input", input);
  await server.ok("POST", `${scene.path}/inputs?axes=unreal`, input);

  const ours = await scene.step(10);
  const theirs = await server.ok("GET", `${scene.path}/state?axes=unreal`);
  const [a, b] = [ours, theirs].map((state) => state.entities.climber);
  const swap = ([x, y, z], factor) => times([x, z, y], factor);

  contract.check("State", ours);
  contract.check("KindList", await server.ok("GET", "/v1/kinds"));
  assertNear(a.limbs.left_hand.target, [-0.3, 1.6, 0.1]);
  assertNear(b.limbs.left_hand.target, input.target, 1e-3);
  assertNear(b.climber.wall.normal, [0, 1, 0]);
  assertNear(b.climber.body.velocity, swap(a.climber.body.velocity, 100), 1e-2);
  assertNear(b.climber.body.spin, swap(a.climber.body.spin, -1));
  assertNear(
    rotate(b.climber.body.rotation, [0, 1, 0]),
    swap(rotate(a.climber.body.rotation, [0, 0, 1]), 1),
  );

  // A torque is a cross product in the reader's own axes.
  const { body, balance } = b.climber;
  const torque = Object.values(b.limbs).reduce(
    (sum, limb) => add(sum, cross(subtract(limb.root, body.position), limb.force)),
    balance.torque,
  );
  assert.ok(Math.hypot(...body.torque) > 1000);
  assertNear(torque, body.torque, 2);

  const reply = await server.request("POST", `${scene.path}/inputs`, [
    input,
    { ...input, limb: "hand" },
  ]);
  assertProblem(reply, 422, "invalid_value", "/1/limb");
});

/** An engine's copy of a rig: each bone has random axes, and only its rotation is driven. */
function copyRig(joints) {
  const random = seeded(7);
  const bones = new Map();

  for (const joint of joints) {
    const bind = { position: joint.position, rotation: normalize(random(4)) };
    const parent = bones.get(joint.parent);

    bones.set(joint.name, {
      joint,
      bind,
      parent,
      offset: parent && unplace(parent.bind, bind.position),
    });
  }
  return bones;
}

function driveRig(bones, streamed) {
  for (const bone of bones.values()) {
    const { position, rotation } = streamed[bone.joint.name];

    bone.pose = {
      position: bone.parent ? place(bone.parent.pose, bone.offset) : position,
      rotation: multiply(multiply(rotation, inverse(bone.joint.rotation)), bone.bind.rotation),
    };
  }
}

function* skinInUnity(meshes, bones) {
  for (const { geometry, skeleton } of meshes) {
    const { position, skinIndex, skinWeight, _point: points } = geometry.attributes;

    for (let i = 0; i < position.count; i += 7) {
      const bound = [-position.getX(i), position.getY(i), position.getZ(i)];
      const parts = [0, 1, 2, 3].map((k) => {
        const bone = bones.get(skeleton.bones[skinIndex.getComponent(i, k)].name);

        return times(place(bone.pose, unplace(bone.bind, bound)), skinWeight.getComponent(i, k));
      });
      yield [points.getX(i), parts.reduce(add)];
    }
  }
}

async function assertRigFollowsStream(server, model) {
  const scene = await bouldering(server, { model });
  const { meshes } = await loadInThree(
    await server.ok("GET", `/v1/assets/${model}/model.glb`),
    "glb",
  );
  const client = await subscribe(scene, "axes=unity&entities=climber");
  const bones = copyRig(client.hello.models[model].joints);

  for (let tick = 250; tick <= 500; tick += 250) {
    await scene.step(250);
    driveRig(bones, (await client.frameAt(tick)).entities.climber.joints);

    const { positions } = await server.ok("GET", `${scene.path}/entities/climber/mesh?axes=unity`);
    const skinned = [...skinInUnity(meshes, bones)];

    assert.ok(skinned.length > 500);
    for (const [index, point] of skinned) {
      assertNear(point, positions[index]);
    }
  }
  await client.close();
}

testServer(
  "a rig with other bone axes, driven from the stream in unity axes, gets the same points",
  async (server) => {
    await assertRigFollowsStream(server, "builtin:humanoid");
    if (folder !== undefined) {
      await server.ok("PUT", "/v1/assets/m", readFileSync(join(folder, "m2m_human.glb")));
      await assertRigFollowsStream(server, "m");
    }
  },
);

if (folder === undefined) {
  test("public models climb", { skip: "OBAKE_TEST_MODELS is not set" });
} else {
  testServer("public models climb with no joint map, and a fox is refused", async (server) => {
    const wrists = {
      "m2m_human.glb": "hand_l",
      "cryptovoxels.vrm": "Left wrist",
      "Gene.pmx": "左手首",
    };

    for (const [model, wrist] of Object.entries(wrists)) {
      await server.ok("PUT", `/v1/assets/${model}`, readFileSync(join(folder, model)));
      const scene = await bouldering(server, { model });

      assert.equal((await scene.state()).entities.climber.limbs.left_hand.joints[2], wrist);
      await assertClimbs(scene);
    }

    await server.ok("PUT", "/v1/assets/fox", readFileSync(join(folder, "Fox.glb")));
    const reply = await server.request("PUT", "/v1/scenes/fox", {
      entities: { fox: { model: "fox", motion: [{ type: "climber" }] } },
    });
    assert.match(assertProblem(reply, 422, "invalid_value").detail, /left_upper_leg/);
  });
}
