// Holds replies and stream messages against api/openapi.yaml.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { parse } from "yaml";
import { root } from "./server.mjs";

export const openApiText = readFileSync(join(root, "api/openapi.yaml"), "utf8");
export const openApi = parse(openApiText);

const methods = ["get", "put", "patch", "post", "delete"];

export const operations = Object.entries(openApi.paths).flatMap(([path, item]) =>
  methods
    .filter((method) => method in item)
    .map((method) => ({ ...item[method], method: method.toUpperCase(), path })),
);

function resolve(node) {
  return (
    node.$ref
      ?.split("/")
      .slice(1)
      .reduce((parent, key) => parent[key], openApi) ?? node
  );
}

function operationFor(method, target) {
  const steps = target.split("?")[0].split("/");
  return operations.find((operation) => {
    const pattern = operation.path.split("/");
    return (
      operation.method === method &&
      pattern.length === steps.length &&
      pattern.every((step, i) => step.startsWith("{") || step === steps[i])
    );
  });
}

/** The scene document's schema comes from the server, which generates it. */
export async function loadContract(server) {
  const ajv = new Ajv({
    allowUnionTypes: true,
    strictTypes: false,
    inlineRefs: false,
    formats: { "date-time": /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/ },
    keywords: ["components"],
  });
  const base = "https://obake.invalid/";
  const sceneSchema = await server.ok("GET", "/scene.schema.json");
  ajv.addSchema({ $id: `${base}scene.schema.json`, ...sceneSchema });
  ajv.addSchema({ $id: `${base}openapi.yaml`, components: openApi.components });

  const validator = (name) => ajv.getSchema(`${base}openapi.yaml#/components/schemas/${name}`);

  function check(name, value) {
    const validate = validator(name);
    if (!validate(value)) {
      const shown = JSON.stringify(value).slice(0, 2000);
      assert.fail(`not a ${name}: ${JSON.stringify(validate.errors)}\n${shown}`);
    }
  }

  /** Gives the operation. */
  function checkReply(method, target, reply) {
    const what = `${method} ${target}: ${reply.status}`;
    const operation = operationFor(method, target);
    const listed = operation.responses[reply.status];
    assert.ok(listed || reply.status >= 400, `${what} is not described`);

    const { content, headers = {} } = resolve(listed ?? operation.responses.default);
    for (const header of Object.keys(headers)) {
      assert.ok(reply.headers.has(header), `${what} has no ${header}`);
    }
    if (content === undefined) {
      assert.equal(reply.body.length, 0, what);
      return operation;
    }

    const type = reply.headers.get("content-type").split(";")[0];
    const media = content[type] ?? content["*/*"];
    assert.ok(media, `${what} is not described as ${type}`);
    if (media.schema?.$ref) {
      check(media.schema.$ref.split("/").at(-1), reply.body);
    }
    return operation;
  }

  return { validator, check, checkReply };
}
