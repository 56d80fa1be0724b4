import type { Client } from "../../sdk";
import type { Visit } from "../visit";
import { byId, setAttribute } from "./dom";
import { complain } from "./messages";

const STRIDE = 10;

/** The buttons that act on the scene and the camera. */
export class Dock {
  private readonly pause = this.button("pause", (visit) =>
    this.client.patchScene(visit.name, { paused: !visit.stream.clock.paused }),
  );

  private readonly step = this.button("step", (visit, { shiftKey }) =>
    this.client.step(visit.name, shiftKey ? STRIDE : 1),
  );

  private readonly overlay = this.button("overlay", ({ overlay }) => {
    overlay.shown = !overlay.shown;
  });

  private readonly shifts = this.button("shifts", ({ gauge }) => {
    gauge.shown = !gauge.shown;
  });

  private readonly look = this.button("look", (visit) => {
    visit.looking = !visit.looking;
  });

  private readonly reset = this.button("reset", (visit) => visit.resetCamera());

  constructor(
    private readonly client: Client,
    private readonly current: () => Visit | null,
  ) {}

  update(): void {
    const visit = this.current();
    const live = visit?.stream.status.state === "open";
    const paused = visit?.stream.clock.paused ?? false;
    const plays =
      visit !== null &&
      (visit.aiming || !visit.dragger.idle || (visit.playing && visit.figures.present));

    setAttribute(this.pause, "aria-pressed", paused);
    setAttribute(this.overlay, "aria-pressed", visit?.overlay.shown ?? false);
    setAttribute(this.shifts, "aria-pressed", visit?.gauge.shown ?? false);
    setAttribute(this.look, "aria-pressed", Boolean(visit?.ready && !plays));
    this.pause.disabled = !live;
    this.step.disabled = !live || !paused;
    this.overlay.disabled = !visit;
    this.shifts.disabled = !visit?.gauge.useful && !visit?.gauge.shown;
    this.look.disabled = !plays && !visit?.looking;
    this.reset.disabled = !visit;
  }

  private button(id: string, act: (visit: Visit, event: MouseEvent) => unknown): HTMLButtonElement {
    const button = byId(id, HTMLButtonElement);

    button.addEventListener("click", (event) => {
      const visit = this.current();
      Promise.resolve(visit && act(visit, event)).catch(complain);
    });
    return button;
  }
}
