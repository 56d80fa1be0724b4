// The key to the colours that show how far deformers moved each point.

import type { Gauge } from "../draw/gauge";
import { SHIFT_RAMP } from "../palette";
import { byId, element, inUnits } from "./dom";

/** In metres. */
const SCALES = [0.001, 0.004, 0.01, 0.02, 0.04, 0.1, 0.2, 0.4, 1, 4, 10];

/** The shares of the scale at the ramp's stops. It goes by the square root. */
const TICKS = [-1, -0.25, 0, 0.25, 1];

export class Legend {
  private readonly figure = byId("legend");
  private readonly menu = byId("legend-scale", HTMLSelectElement);
  private shownScale = 0;

  constructor() {
    byId("legend-ramp").style.background = `linear-gradient(to right, ${SHIFT_RAMP.join()})`;
    this.menu.append(
      new Option("Fit", ""),
      ...SCALES.map((metres) => new Option(`± ${inUnits(metres)}`, String(metres))),
    );
  }

  update(gauge: Gauge | undefined): void {
    this.figure.hidden = !gauge?.shown;
    if (!gauge?.shown) {
      return;
    }

    gauge.chosen = Number(this.menu.value) || undefined;
    if (gauge.scale !== this.shownScale) {
      const label = (share: number) =>
        share === 0 ? "0" : (share > 0 ? "+" : "") + inUnits(share * gauge.scale);

      this.shownScale = gauge.scale;
      byId("legend-ticks").replaceChildren(...TICKS.map((each) => element("li", {}, label(each))));
    }
  }
}
