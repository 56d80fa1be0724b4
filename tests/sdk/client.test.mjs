import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startServer } from "../support/server.mjs";
import { assertNear, sdk } from "./support.mjs";

const server = await startServer({
  env: { OBAKE_ADMIN_TOKEN: "a+token/of-some=length-0123456789" },
});
const client = new sdk.Client(server.url, { token: "a+token/of-some=length-0123456789" });
const NAME = "窓 a/b?c#d%e+f";

after(() => server.stop());

test("a scene is started, edited, stepped, read and deleted, whatever its name", async () => {
  const points = [
    [0, 0, 0],
    [10, 0, 0],
  ];
  const entity = { model: "builtin:box", motion: [{ type: "path", points, speed: 1 }] };

  await client.putScene(NAME, { paused: true, entities: { [NAME]: entity, box: {} } });
  await client.patchScene(NAME, {
    entities: { [NAME]: { motion: [{ ...entity.motion[0], speed: 3 }] } },
  });
  await client.patchScene(NAME, [{ op: "add", path: "/entities/box/scale", value: 2 }]);
  assert.deepEqual(await client.sendInputs(NAME, { entity: "box", position: [0, 7, 0] }), {
    tick: 1,
  });

  const { entities } = await client.step(NAME, 60);
  assertNear([entities[NAME].position, entities.box.position], [3, 0, 0, 0, 7, 0], 1e-3);
  assert.equal((await client.state(NAME)).tick, 60);
  assert.equal((await client.scene(NAME)).entities.box.scale, 2);
  assertNear((await client.lines(NAME)).lines[NAME].at(-1), [10, 0, 0], 1e-3);
  assert.equal((await client.mesh(NAME, NAME)).triangles.length, 12);
  assert.deepEqual(
    (await client.status()).scenes.map(({ name }) => name),
    [NAME],
  );

  await client.deleteScene(NAME);
  assert.deepEqual(await client.scenes(), []);
});

test("presets keep revisions, and conditions guard them", async () => {
  await client.putPreset(NAME, { seed: 1, entities: {} }, { ifNew: true });
  const { etag } = await client.preset(NAME);

  await assert.rejects(client.putPreset(NAME, { entities: {} }, { ifNew: true }), { status: 412 });
  await client.putPreset(NAME, { seed: 2, entities: {} }, { ifMatch: etag });
  await assert.rejects(client.deletePreset(NAME, { ifMatch: etag }), { code: "stale" });

  assert.equal((await client.preset(NAME, 1)).document.seed, 1);
  assert.deepEqual(
    (await client.revisions(NAME)).map(({ revision }) => revision),
    [2, 1],
  );
  await client.deletePreset(NAME);
  assert.ok((await client.presets()).every(({ name }) => name !== NAME));
});

test("an asset goes up as a file and comes back as a GLB", async () => {
  await client.putAsset("a triangle.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");

  assert.equal((await client.asset("a triangle.obj")).points, 3);
  assert.equal(Buffer.from(await client.model("a triangle.obj")).toString("latin1", 0, 4), "glTF");
  await client.deleteAsset("a triangle.obj");
  assert.ok((await client.assets()).every(({ name }) => name.startsWith("builtin:")));
});

test("a refusal is thrown as its problem document", async () => {
  await assert.rejects(client.putScene("bad", { entities: { it: { positon: [0, 0, 0] } } }), {
    name: "ObakeError",
    status: 422,
    code: "unknown_field",
    pointer: "/entities/it/positon",
    message: /position/,
    temporary: false,
  });
  await assert.rejects(new sdk.Client(server.url).kinds(), { code: "unauthorized" });
});

test("a server that has stopped is unreachable", async () => {
  const stopped = await startServer();

  await stopped.stop();
  await assert.rejects(new sdk.Client(stopped.url).scenes(), {
    code: "unreachable",
    temporary: true,
  });
});
