import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { binary, scratchFolder } from "../support/server.mjs";
import { testServer, testServers } from "../support/system.mjs";
import { run } from "../support/wire.mjs";

/** Should one of these start a server after all, it stays off the default port and folder. */
function obake(args, env) {
  return run(binary, args, { OBAKE_LISTEN: "127.0.0.1:0", OBAKE_DATA: scratchFolder(), ...env });
}

test("--help lists the options", async () => {
  assert.match((await obake(["--help"])).stdout, /serve/);

  const { status, stdout } = await obake(["serve", "--help"]);
  assert.equal(status, 0);
  for (const option of ["--listen", "--data", "--threads", "--no-examples", "--player-grace"]) {
    assert.ok(stdout.includes(option), option);
  }
});

testServer("--version is the version in /status", async (server) => {
  const { status, stdout } = await obake(["--version"]);

  assert.deepEqual([status, stdout], [0, `obake ${(await server.ok("GET", "/status")).version}\n`]);
});

test("wrong usage exits with 2, and says what is wrong", async () => {
  for (const [args, env, words] of [
    [[], {}, /serve/],
    [["dance"], {}, /dance/],
    [["serve", "--lisen", "x"], {}, /--lisen/],
    [["serve", "stray"], {}, /stray/],
    [["serve", "--listen"], {}, /--listen/],
    [["serve", "--listen", "7667"], {}, /--listen.*"7667"/],
    [["serve", "--threads", "0"], {}, /threads/],
    [["serve", "--threads", "2x"], {}, /threads/],
    [["serve", "--player-grace", "-1"], {}, /player-grace/],
    [["serve"], { OBAKE_THREADS: "many" }, /OBAKE_THREADS/],
    [["serve"], { OBAKE_SIMD: "mmx" }, /mmx/],
  ]) {
    const { status, stdout, stderr } = await obake(args, env);
    assert.deepEqual([status, stdout], [2, ""], `${args}: ${stderr}`);
    assert.match(stderr, words);
  }
});

testServer("a port in use, or a folder that cannot be made, exits with 1", async (server) => {
  const { host } = new URL(server.url);
  const taken = await obake(["serve"], { OBAKE_LISTEN: host });
  assert.equal(taken.status, 1);
  assert.ok(taken.stderr.includes(host) && taken.stderr.includes("in use"), taken.stderr);

  const file = join(scratchFolder(), "file");
  writeFileSync(file, "");
  const blocked = await obake(["serve"], { OBAKE_DATA: join(file, "data") });
  assert.equal(blocked.status, 1);
  assert.ok(blocked.stderr.includes(file), blocked.stderr);
});

testServers("variables set options, and flags override them", async (start) => {
  const env = { OBAKE_THREADS: "3", OBAKE_NO_EXAMPLES: "1" };
  const data = join(scratchFolder(), "new folder", "データ");
  const byVariable = await (await start({ env, examples: true, data })).ok("GET", "/status");
  const byFlag = await (await start({ env, args: ["--threads=2"] })).ok("GET", "/status");

  assert.deepEqual([byVariable.threads, byVariable.scenes, byFlag.threads], [3, [], 2]);
  assert.ok(existsSync(data));
});
