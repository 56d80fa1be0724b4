import type { SocketClass } from "./connection";
import type { PatchOperation, SceneDocument } from "./document";
import { badReply, fetchOrThrow, unreachable } from "./problem";
import type * as Reply from "./resources";
import type { Input, SceneState } from "./state";
import { SceneStream, type StreamOptions } from "./stream";

export interface ClientOptions {
  token?: string;
  /** For Node before 22, which has none of its own: pass that of the `ws` package. */
  WebSocket?: SocketClass;
}

interface Conditions {
  /** Write only over the revision with this ETag. */
  ifMatch?: string;
  /** Write only if the name is free. */
  ifNew?: boolean;
}

type SceneSource = SceneDocument | { preset: string; revision?: number; paused?: boolean };
type HeaderValues = Record<string, string>;

const scenePath = (name: string) => `v1/scenes/${encodeURIComponent(name)}`;
const presetPath = (name: string) => `v1/presets/${encodeURIComponent(name)}`;
const assetPath = (name: string) => `v1/assets/${encodeURIComponent(name)}`;

function conditionHeaders({ ifMatch, ifNew }: Conditions): HeaderValues {
  return { ...(ifMatch && { "If-Match": ifMatch }), ...(ifNew && { "If-None-Match": "*" }) };
}

function jsonOf<T>(response: Response): Promise<T> {
  return response.json().catch((cause) => {
    throw badReply(response.status, "The server's answer is not whole JSON.", cause);
  });
}

/** The routes of docs/api.md. Every call that fails throws an `ObakeError`. */
export class Client {
  private readonly base: URL;

  /** `url` may have a path, for a server behind a proxy. */
  constructor(
    url: string | URL,
    private readonly options: ClientOptions = {},
  ) {
    this.base = new URL(url);
    this.base.pathname = this.base.pathname.replace(/\/?$/, "/");
  }

  status(): Promise<Reply.ServerStatus> {
    return this.call("GET", "status");
  }

  kinds(): Promise<Reply.Kinds> {
    return this.call("GET", "v1/kinds");
  }

  async scenes(): Promise<Reply.SceneSummary[]> {
    return (await this.call<{ scenes: Reply.SceneSummary[] }>("GET", "v1/scenes")).scenes;
  }

  scene(name: string): Promise<SceneDocument> {
    return this.call("GET", scenePath(name));
  }

  /** Starts at tick 0, in place of any scene of that name. */
  putScene(name: string, source: SceneSource): Promise<Reply.SceneSummary> {
    return this.call("PUT", scenePath(name), source);
  }

  /** An array is a JSON Patch, and an object a Merge Patch. */
  patchScene(name: string, patch: PatchOperation[] | object): Promise<Reply.SceneSummary> {
    const type = `application/${Array.isArray(patch) ? "json" : "merge"}-patch+json`;
    return this.call("PATCH", scenePath(name), patch, { "Content-Type": type });
  }

  async deleteScene(name: string): Promise<void> {
    await this.request("DELETE", scenePath(name));
  }

  step(scene: string, ticks = 1): Promise<SceneState> {
    return this.call("POST", `${scenePath(scene)}/step`, { ticks });
  }

  sendInputs(scene: string, inputs: Input | Input[]): Promise<{ tick: number }> {
    return this.call("POST", `${scenePath(scene)}/inputs`, inputs);
  }

  state(scene: string): Promise<SceneState> {
    return this.call("GET", `${scenePath(scene)}/state`);
  }

  lines(scene: string): Promise<Reply.Lines> {
    return this.call("GET", `${scenePath(scene)}/lines`);
  }

  mesh(scene: string, entity: string): Promise<Reply.DeformedMesh> {
    return this.call("GET", `${scenePath(scene)}/entities/${encodeURIComponent(entity)}/mesh`);
  }

  /** Connects at once, and stays connected until it is closed or refused for good. */
  stream(scene: string, options: StreamOptions = {}): SceneStream {
    const url = new URL(`${scenePath(scene)}/stream`, this.base);
    const socketClass = this.options.WebSocket ?? (globalThis.WebSocket as SocketClass | undefined);

    if (!socketClass) {
      throw new TypeError("There is no WebSocket here: pass one in the client's options.");
    }
    if (this.options.token) {
      url.searchParams.set("token", this.options.token);
    }
    return new SceneStream(url, socketClass, options);
  }

  async presets(): Promise<Reply.PresetSummary[]> {
    return (await this.call<{ presets: Reply.PresetSummary[] }>("GET", "v1/presets")).presets;
  }

  async preset(name: string, revision?: number): Promise<Reply.Preset> {
    const query = revision === undefined ? "" : `?revision=${revision}`;
    const response = await this.request("GET", presetPath(name) + query);
    return { document: await jsonOf(response), etag: response.headers.get("ETag") ?? "" };
  }

  async revisions(preset: string): Promise<Omit<Reply.PresetSummary, "name">[]> {
    const path = `${presetPath(preset)}/revisions`;
    return (await this.call<{ revisions: Reply.PresetSummary[] }>("GET", path)).revisions;
  }

  putPreset(
    name: string,
    document: SceneDocument,
    conditions: Conditions = {},
  ): Promise<Reply.SavedPreset> {
    return this.call("PUT", presetPath(name), document, conditionHeaders(conditions));
  }

  async deletePreset(name: string, conditions: Pick<Conditions, "ifMatch"> = {}): Promise<void> {
    await this.request("DELETE", presetPath(name), undefined, conditionHeaders(conditions));
  }

  async assets(): Promise<Reply.Asset[]> {
    return (await this.call<{ assets: Reply.Asset[] }>("GET", "v1/assets")).assets;
  }

  asset(name: string): Promise<Reply.Asset> {
    return this.call("GET", assetPath(name));
  }

  async putAsset(name: string, file: string | Blob | BufferSource): Promise<Reply.Asset> {
    return jsonOf(await this.request("PUT", assetPath(name), file));
  }

  async deleteAsset(name: string): Promise<void> {
    await this.request("DELETE", assetPath(name));
  }

  /** The asset as a GLB file. */
  async model(name: string): Promise<ArrayBuffer> {
    const response = await this.request("GET", `${assetPath(name)}/model.glb`);
    return response.arrayBuffer().catch((cause) => {
      throw unreachable("The connection broke while the model was loading.", cause);
    });
  }

  private async call<T>(method: string, path: string, body?: object, headers?: HeaderValues) {
    const allHeaders = { ...(body && { "Content-Type": "application/json" }), ...headers };
    return jsonOf<T>(await this.request(method, path, body && JSON.stringify(body), allHeaders));
  }

  private request(method: string, path: string, body?: BodyInit, headers?: HeaderValues) {
    const { token } = this.options;
    return fetchOrThrow(new URL(path, this.base), {
      method,
      body,
      headers: { ...(token && { Authorization: `Bearer ${token}` }), ...headers },
      cache: "no-cache",
    });
  }
}
