// The buttons for a scene's climber and ragdolls. Each shows its key, or its button on a gamepad.

import { LIMBS } from "../../sdk";
import { isFalling, statusOf } from "../climb/climber";
import { BINDINGS, type Command } from "../figures/commands";
import type { Figures } from "../figures/figures";
import { FORCE_COLORS, LIMB_COLORS } from "../palette";
import { byId, element, setAttribute, setText } from "./dom";

const STATUS_LABELS = { auto: "climbs by itself", grips: "yours, gripping", loose: "let go" };

class CommandButton {
  readonly label: Element;
  private readonly cap = element("kbd", { ariaHidden: "true" });

  constructor(
    readonly node: HTMLButtonElement,
    readonly command: Command,
  ) {
    this.label = element("span", {}, ...node.childNodes);
    node.append(this.label, this.cap);
    node.setAttribute("aria-keyshortcuts", BINDINGS[command].key[1]);
  }

  showBinding({ device }: Figures): void {
    setText(this.cap, BINDINGS[this.command][device === "pad" ? "button" : "key"][1]);
  }
}

export class FigurePanel {
  private readonly panel = byId("figures");
  private readonly climbing = byId("climbing");
  private readonly diagrams = byId("diagrams");
  private readonly fallen = byId("fallen");
  private readonly legend = byId("force-legend");
  private readonly buttons: CommandButton[];

  constructor(current: () => Figures | undefined) {
    const nodes = document.querySelectorAll<HTMLButtonElement>("[data-command]");

    this.buttons = [...nodes].map(
      (node) => new CommandButton(node, node.dataset.command as Command),
    );
    for (const { node, command } of this.buttons) {
      node.addEventListener("click", ({ detail }) => {
        current()?.run(command);

        // After a pointer's click, the space bar is for the grip and not for this button.
        if (detail > 0) {
          byId("view").focus();
        }
      });
    }
    for (const item of this.legend.querySelectorAll<HTMLElement>("[data-color]")) {
      item.style.setProperty(
        "--tint",
        FORCE_COLORS[item.dataset.color as keyof typeof FORCE_COLORS],
      );
    }
  }

  update(figures: Figures | undefined): void {
    const { climber, climbers = [] } = figures?.climbing ?? {};
    const { forces = false, physics = false } = figures?.diagrams.shown ?? {};
    const dolls = figures?.dolls.names.length ?? 0;

    this.panel.hidden = climbers.length + dolls === 0;
    this.climbing.hidden = !climber;
    this.diagrams.hidden = climbers.length === 0;
    this.fallen.hidden = !climber || !isFalling(climber);
    this.legend.hidden = this.diagrams.hidden || !(forces || physics);
    if (!figures || this.panel.hidden) {
      return;
    }

    setAttribute(document.body, "data-device", figures.device);
    setAttribute(this.legend, "data-loads", forces);
    setAttribute(this.button("forces").node, "aria-pressed", forces);
    setAttribute(this.button("physics").node, "aria-pressed", physics);
    setText(this.button("collapse").label, figures.dolls.anyLimp ? "Get up" : "Collapse");
    this.button("collapse").node.hidden = dolls === 0;
    for (const button of this.buttons) {
      button.showBinding(figures);
    }
    this.showLimbs(figures);
  }

  private button(command: Command): CommandButton {
    return this.buttons.find((button) => button.command === command) as CommandButton;
  }

  private showLimbs({ climbing: { climber, chosen, engaged } }: Figures): void {
    if (!climber) {
      return;
    }

    for (const limb of LIMBS) {
      const { node } = this.button(limb);
      const status = statusOf(climber.limbs[limb]);

      setAttribute(node, "aria-pressed", engaged && limb === chosen);
      setAttribute(node, "title", `${node.firstChild?.textContent}: ${STATUS_LABELS[status]}`);
      node.style.setProperty("--tint", LIMB_COLORS[status]);
    }

    // The automatic climber's limbs let go and grip by turns, and the label would flicker.
    const { auto, grips } = climber.limbs[chosen];

    setText(this.button("grip").label, auto || grips ? "Let go" : "Grip");
    this.button("grip").node.disabled = isFalling(climber);
    this.button("fall").node.disabled = isFalling(climber);
    this.button("back").node.disabled = auto || isFalling(climber);
  }
}
