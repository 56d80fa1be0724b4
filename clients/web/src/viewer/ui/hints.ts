// What the page tells a visitor that they can do next.

import type { Visit } from "../visit";

const coarsePointer = matchMedia("(pointer: coarse)");

export function hintFor(visit: Visit | null): string {
  if (!visit?.ready) {
    return "";
  }
  if (visit.poser.showing !== "mesh") {
    const pick = coarsePointer.matches ? "Tap a bone to pick it" : "Click a bone to pick it";
    const { picked } = visit.poser;

    return picked ? `Drag a ring to turn ${picked.joint}` : pick;
  }
  if (!visit.aiming) {
    return coarsePointer.matches
      ? "Drag to orbit · pinch to zoom"
      : "Drag to orbit · scroll to zoom";
  }
  return coarsePointer.matches
    ? "Touch and hold a ghost to vacuum it"
    : "Point at a ghost and hold to vacuum";
}

/** It goes before any other hint, until the visitor has dragged something. */
export function dragHintFor(visit: Visit | null): string | undefined {
  const { held, first, keyed, byKeys, practised, count = 0 } = visit?.dragger ?? {};

  if (held) {
    return coarsePointer.matches
      ? "Slide a second finger for nearer and farther"
      : "Hold Shift, or scroll, for nearer and farther";
  }
  if (keyed && byKeys) {
    const next = count > 1 ? " · Enter picks the next" : "";
    return `Arrows move ${keyed.actor.name} · with Shift, nearer and farther${next}`;
  }
  if (first && !practised && !visit?.aiming) {
    return `Drag ${first.actor.name} to move it · drag elsewhere to orbit`;
  }
  return undefined;
}

/** For those who cannot see the hints. */
export function keysFor(visit: Visit | null): string {
  const { first, keyed } = visit?.dragger ?? {};
  const picking = first ? " Enter picks what the arrow keys move." : "";

  if (keyed) {
    return `The arrow keys move ${keyed.actor.name}; with Shift, nearer and farther.${picking}`;
  }
  return visit?.aiming
    ? `Aim with the arrow keys, and hold the space bar to vacuum.${picking}`
    : "";
}
