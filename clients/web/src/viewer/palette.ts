import { Color, SRGBColorSpace } from "three";
import { scatter } from "./draw/patterns";

const OWN_HUE = 0.45;

/** From pushed in to raised. Blue and orange stay apart with every common colour blindness. */
export const SHIFT_RAMP = ["#123f9c", "#5aa2e8", "#ececec", "#f7ae3c", "#b23c00"];

export const LIMB_COLORS = { auto: "#ffffff", grips: "#19d9a0", loose: "#ffb23c" };

export const FORCE_COLORS = {
  body: "#ffffff",
  pull: "#ff8a4d",
  push: "#5cb4ff",
  slack: "#8d93a5",
  gravity: "#ffe14d",
  balance: "#3ddc5a",
  torque: "#ee5cff",
};

/** From 0 to 1, and the same in every browser. */
export function seedOf(name: string): number {
  let seed = 0;
  for (let index = 0; index < name.length; index++) {
    seed = scatter(seed * 2 ** 32, name.charCodeAt(index));
  }
  return seed;
}

const hue = (turns: number, lightness: number) =>
  new Color().setHSL(turns, 1, lightness, SRGBColorSpace);

/** Mint for what is this visitor's or nobody's, and any hue but that for other players. */
export function playerColor(player: string | null, me: string | null): Color {
  const own = player === null || player === me;
  return hue(own ? OWN_HUE : OWN_HUE + 0.2 + 0.55 * seedOf(player), 0.68);
}

/** From aqua to lilac. */
export function ghostColor(name: string): Color {
  return hue(0.48 + 0.24 * seedOf(name) ** 2, 0.74);
}
