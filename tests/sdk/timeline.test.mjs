import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, rotate, sdk, seeded } from "./support.mjs";

const scene = { tick_rate: 60 };

function at(x, more = {}) {
  return { position: [x, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1], visible: true, ...more };
}

function frame(tick, entities, events = []) {
  return { epoch: 1, tick, time: tick / 60, entities: new Map(Object.entries(entities)), events };
}

function timelineOf(...frames) {
  const timeline = new sdk.Timeline();
  for (const each of frames) {
    timeline.add(each, scene);
  }
  return timeline;
}

/** One entity, `fraction` of the way between two frames a tenth of a second apart. */
function between(a, b, fraction, events = []) {
  const timeline = timelineOf(frame(0, { it: a }), frame(6, { it: b }, events));
  return timeline.sample(fraction / 10).entities.get("it");
}

test("poses, links and points move evenly between frames", () => {
  const shape = (x) => ({
    chain: { start: 0, end: 1, links: [[x, 1, 0]] },
    positions: [[0, x, 2]],
  });
  const it = between(at(0, shape(0)), at(8, { ...shape(4), scale: [5, 1, 1] }), 0.25);

  assertNear([it.position, it.scale], [2, 0, 0, 2, 1, 1]);
  assertNear([it.chain.links, it.positions], [1, 1, 0, 0, 1, 2]);
});

test("a rotation turns at an even rate, the short way, whichever sign it has", () => {
  const random = seeded(1);
  const aboutY = (angle) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];

  for (let round = 0; round < 500; round++) {
    const [start, turn, t] = [random(-7, 7), round % 10 ? random(-3.1, 3.1) : 0, random()];
    const end = aboutY(start + turn).map((value) => (round % 4 ? value : -value));
    const { rotation } = between(at(0, { rotation: aboutY(start) }), at(0, { rotation: end }), t);
    const angle = start + turn * t;

    assertNear(rotate(rotation, [0, 0, 1]), [Math.sin(angle), 0, Math.cos(angle)], 1e-6);
  }
});

test("lists that an edit made longer are not blended", () => {
  const chain = (...xs) => ({ chain: { links: xs.map((x) => [x, 0, 0]) } });
  assertNear(between(at(0, chain(1)), at(0, chain(5, 6)), 0.5).chain.links, [1, 0, 0]);
});

test("a funnel eases in from the capture, and follows its nozzle unless that jumps", () => {
  const free = at(0, { deformers: [{ type: "funnel", weight: 0, nozzle: null }] });
  const held = (weight, x) =>
    at(0, { deformers: [{ type: "funnel", weight, nozzle: "n", space: at(x) }] });
  const summary = ({ deformers: [funnel] }) => [funnel.weight, funnel.space.position[0]];
  const jump = [{ type: "teleport", tick: 3, entity: "n" }];

  assertNear(summary(between(free, held(0.4, 3), 0.5)), [0.2, 3]);
  assertNear(summary(between(held(0.4, 3), held(0.8, 5), 0.5)), [0.6, 4]);
  assertNear(summary(between(held(0.4, 3), held(0.8, 50), 0.5, jump)), [0.4, 3]);
  assertNear(summary(between(held(1, 3), free, 0.5)), [1, 3]);
});

test("each swallow has its true age, as others start and end around it", () => {
  const LIFE = 1.2;

  for (let seed = 0; seed < 300; seed++) {
    const random = seeded(seed);
    const starts = Array.from({ length: 12 }, () => Math.round(random(-80, 8)) / 60);
    const ages = (time) => starts.map((start) => time - start).sort((a, b) => b - a);
    const alive = (time) => ages(time).filter((age) => age >= 0 && age < LIFE - 1e-6);
    const hose = (time) => at(0, { deformers: [{ type: "gulp", swallows: alive(time) }] });
    const t = random();
    const { swallows } = between(hose(0), hose(0.1), t).deformers[0];

    // One that ends between the frames may stay a little longer: it has left the hose by then.
    assertNear(
      swallows.filter((age) => age < LIFE - 1e-6),
      alive(t / 10),
    );
  }
});

test("nothing slides across a teleport, a gap, a respawn or a spell of hiding", () => {
  const event = (type) => ({ type, tick: 2, entity: "it" });

  for (const events of [[event("teleport")], [event("gap")], [event("removal"), event("spawn")]]) {
    assert.equal(between(at(0), at(100), 0.99, events).position[0], 0);
    assert.equal(between(at(0), at(100), 1, events).position[0], 100);
  }
  assert.equal(between(at(0), at(100, { visible: false }), 0.5).position[0], 0);
  assertNear(between(at(0), at(100), 0.5, [{ ...event("teleport"), entity: "x" }]).position[0], 50);
});

test("a new entity appears where it is, with its event and its description", () => {
  const edited = { tick_rate: 60 };
  const spawn = { type: "spawn", tick: 1, entity: "new" };
  const timeline = timelineOf(frame(0, {}));

  timeline.add(frame(3, { new: at(50) }, [spawn]), edited);
  const [before, after] = [timeline.sample(0.049), timeline.sample(0.05)];

  assert.deepEqual([before.entities.size, before.events], [0, []]);
  assert.deepEqual([after.entities.get("new").position[0], after.events], [50, [spawn]]);
  assert.ok(before.scene === scene && after.scene === edited);
});

test("a repeated tick replaces its frame, and keeps that frame's teleports", () => {
  const jump = { type: "teleport", tick: 2, entity: "it" };
  const timeline = timelineOf(
    frame(0, { it: at(0) }),
    frame(3, { it: at(100) }, [jump]),
    frame(3, { it: at(101) }),
  );

  assert.equal(timeline.sample(0.03).entities.get("it").position[0], 0);
  assert.equal(timeline.sample(0.05).entities.get("it").position[0], 101);
});

test("events come once, in order, in the first sample that reaches their tick", () => {
  const random = seeded(2);
  const timeline = new sdk.Timeline();
  const [sent, received] = [[], []];
  let previous = -1;

  for (let tick = 3; tick <= 900; tick += 3) {
    const ticks = [tick - 2, tick - 1, tick].filter(() => random() < 0.3);
    const events = ticks.map((each) => ({ type: "swallow", tick: each }));

    sent.push(...events);
    timeline.add(frame(tick, {}, events), scene);

    const sample = timeline.sample(tick === 900 ? 15 : (tick - random(3, 6)) / 60);
    assert.ok(sample.events.every(({ tick }) => tick / 60 > previous));
    assert.ok(sample.events.every(({ tick }) => tick / 60 <= sample.time + 1e-9));
    received.push(...sample.events);
    previous = sample.time;
  }
  assert.deepEqual(received, sent);
});

test("ten minutes without a sample hold little, and end in a gap and the present", () => {
  const timeline = new sdk.Timeline();

  for (let tick = 0; tick <= 36_000; tick++) {
    timeline.add(frame(tick, { it: at(tick) }, [{ type: "swallow", tick }]), scene);
  }
  assert.ok(timeline.size.frames <= 2 * 60 + 2 && timeline.size.events <= 4096);

  const { entities, events } = timeline.sample(600);
  assert.equal(entities.get("it").position[0], 36_000);
  assert.deepEqual([events[0].type, events.at(-1).tick], ["gap", 36_000]);
});

test("joints and morphs are blended by name, and a morph that is left out weighs nothing", () => {
  const joint = (y, angle) => ({
    position: [0, y, 0],
    rotation: [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)],
    scale: [1, 1 + y, 1],
  });
  const earlier = {
    joints: { ["__proto__"]: joint(0, 0), constructor: joint(7, 0) },
    morphs: { smile: 0.2, toString: 1 },
  };
  const later = { joints: { ["__proto__"]: joint(4, 2) }, morphs: { valueOf: 0.8, smile: 1 } };
  const { joints, morphs } = between(at(0, earlier), at(0, later), 0.25);

  assert.deepEqual(Object.keys(joints), ["__proto__", "constructor"]);
  assertNear(
    Object.values(joints).map(Object.values),
    [joint(1, 0.5), joint(7, 0)].map(Object.values),
  );
  assertNear([morphs.smile, morphs.toString, morphs.valueOf], [0.4, 0.75, 0.2]);
});

test("contacts are blended, and blended points name the frames that they lie between", () => {
  const dented = (pushed, depth, warnings) => ({
    positions: [[0, -depth, 0]],
    contacts: [{ pushed, depth, bulge: depth / 4 }],
    warnings,
  });
  const [earlier, later] = [at(0, dented(3, 0.4, ["first"])), at(0, dented(9, 0.8, []))];
  const it = between(earlier, later, 0.25);

  assertNear(it.contacts.map(Object.values), [3, 0.5, 0.125]);
  assert.deepEqual(it.warnings, ["first"]);
  assert.ok(it.between.earlier === earlier && it.between.later === later);
  assertNear([it.between.fraction, JSON.parse(JSON.stringify(it)).positions], [0.25, 0, -0.5, 0]);

  // An edit gave it another model, and took its collide away.
  const changed = between(earlier, at(0, { positions: [] }), 0.5);
  assert.deepEqual(changed, earlier);
});

test("limbs, a climber's body and a ragdoll's weight move evenly, and switches do not", () => {
  const figure = (x, on) => {
    const point = [x, 0, 0];
    const load = { force: point, torque: point };
    const rotation = [0, Math.sin(x / 16), 0, Math.cos(x / 16)];
    const limb = { target: point, root: point, force: point, grip: on };

    return at(0, {
      ik: [{ target: point, reached: on }],
      limbs: Object.fromEntries(sdk.LIMBS.map((name) => [name, limb])),
      climber: {
        phase: on ? "holding" : "falling",
        body: { position: point, rotation, velocity: point, spin: point, ...load },
        balance: load,
      },
      ragdoll: { limp: on, weight: x / 8, center: point },
    });
  };
  const rounded = (state) =>
    JSON.parse(
      JSON.stringify(state, (_, value) =>
        typeof value === "number" ? Number(value.toFixed(9)) : value,
      ),
    );

  assert.deepEqual(
    rounded(between(figure(0, true), figure(8, false), 0.25)),
    rounded(figure(2, true)),
  );
  assert.deepEqual(between(figure(0, true), at(0), 0.25), figure(0, true));
});
