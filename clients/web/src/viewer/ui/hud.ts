// What lies over the picture: the connection, the score, the sight and the hint.

import type { Sample } from "../../sdk";
import { playerColor } from "../palette";
import type { Visit } from "../visit";
import { byId, element, setAttribute, setText } from "./dom";
import { dragHintFor, figureHintFor, hintFor, keysFor } from "./hints";

interface Score {
  label: string;
  player: string | null;
  own: boolean;
  count: number;
}

const STATE_LABELS = {
  connecting: "Connecting",
  loading: "Loading",
  live: "Live",
  paused: "Paused",
  reconnecting: "Reconnecting",
  closed: "Offline",
};

function stateOf(visit: Visit | null): keyof typeof STATE_LABELS {
  const state = visit?.stream.status.state ?? "closed";

  if (state !== "open") {
    return state;
  }
  return !visit?.ready ? "loading" : visit.stream.clock.paused ? "paused" : "live";
}

function gripOf(visit: Visit | null): "held" | "near" | "click" | "none" {
  const { held, hovered } = visit?.dragger ?? {};
  return held ? "held" : hovered ? "near" : visit?.figures.overDoll ? "click" : "none";
}

/** A row for each player and each shared cleaner: this visitor's, and then the best first. */
function scoresOf({ scene, entities }: Sample, visit: Visit): Score[] {
  const rows = new Map<string, Score>();

  for (const [name, { cleaner }] of entities) {
    if (cleaner) {
      const player = scene.entities[name]?.player ?? null;
      const own = player === null ? name === visit.stand?.cleaner : player === visit.stream.player;
      const label = player === null ? name : own ? "You" : `Player ${player.slice(0, 4)}`;
      const key = player === null ? name : `@${player}`;

      rows.set(key, { label, player, own, count: cleaner.count + (rows.get(key)?.count ?? 0) });
    }
  }
  return [...rows.values()].sort((a, b) => Number(b.own) - Number(a.own) || b.count - a.count);
}

export class Hud {
  private readonly view = byId("view");
  private readonly connection = byId("connection");
  private readonly scores = byId("scores");
  private readonly sight = byId("sight");
  private readonly hint = byId("hint");
  private shownScores: Score[] = [];
  private learnt = "";

  update(visit: Visit | null): void {
    const state = stateOf(visit);
    const hint = hintFor(visit);

    setAttribute(document.body, "data-state", state);
    setAttribute(document.body, "data-aiming", visit?.aiming ?? false);
    setAttribute(document.body, "data-grip", gripOf(visit));
    setText(this.connection, STATE_LABELS[state]);
    setAttribute(this.connection, "title", visit?.stream.status.problem?.message ?? "");

    this.learnt = visit?.pointer.held ? hint : this.learnt;
    setText(
      this.hint,
      figureHintFor(visit) ?? dragHintFor(visit) ?? (hint === this.learnt ? "" : hint),
    );
    setAttribute(this.view, "aria-label", `The scene. ${keysFor(visit)}`.trim());
    this.showScores(
      visit?.sample ? scoresOf(visit.sample, visit) : [],
      visit?.stream.player ?? null,
    );
    this.showSight(visit);
  }

  private showScores(scores: Score[], me: string | null): void {
    if (JSON.stringify(scores) === JSON.stringify(this.shownScores)) {
      return;
    }

    const rowOf = ({ label, player, own, count }: Score) => {
      const rose = this.shownScores.some((old) => old.label === label && old.count < count);
      const number = element("b", { className: rose ? "rose" : "" }, String(count));
      const row = element(
        "li",
        { className: own ? "own" : "" },
        element("span", { className: "name dotted" }, label),
        number,
      );

      row.style.setProperty("--tint", playerColor(player, me).getStyle());
      return row;
    };

    this.scores.replaceChildren(...scores.map(rowOf));
    this.shownScores = scores;
  }

  private showSight(visit: Visit | null): void {
    const gripping = visit?.dragger.held || visit?.dragger.hovered;
    const pointing = visit?.aiming && !gripping && (visit.pointer.hovers || visit.pointer.held);
    const position = pointing ? visit.pointer.position : null;

    this.sight.hidden = !position;
    if (visit && position) {
      this.sight.style.translate = `${50 + 50 * position.x}cqw ${50 - 50 * position.y}cqh`;
      this.sight.classList.toggle("held", visit.pointer.held);
      this.sight.classList.toggle("locked", visit.aim.target !== null);
    }
  }
}
