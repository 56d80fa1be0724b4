import { Client } from "../sdk";
import { readAddress } from "./address";
import { App } from "./app";
import { Stage } from "./draw/stage";
import { byId } from "./ui/dom";
import { showNotice } from "./ui/messages";

function start(): void {
  const { token, resolution } = readAddress();
  let stage: Stage;

  try {
    stage = new Stage(byId("view", HTMLCanvasElement), resolution);
  } catch {
    showNotice(
      "This browser cannot draw the scene",
      "The viewer needs WebGL 2, which is missing or switched off.",
    );
    return;
  }

  new App(new Client(location.origin, { token }), stage).run();
  addEventListener("hashchange", () => location.reload());
}

start();
