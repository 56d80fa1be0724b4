import { byId } from "./dom";

/** The sheet beside the scene. A button with `data-panel="x"` shows the section `panel-x` in it. */
export class Panels {
  open: string | null = null;

  private readonly buttons = [...document.querySelectorAll<HTMLElement>("[data-panel]")];

  constructor() {
    for (const opener of this.buttons) {
      const name = opener.dataset.panel ?? null;
      opener.addEventListener("click", () => this.show(this.open === name ? null : name));
    }
    byId("close-sheet").addEventListener("click", () => this.show(null));
    addEventListener("keydown", ({ key }) => key === "Escape" && this.show(null));
  }

  show(name: string | null): void {
    const sheet = byId("sheet");

    if (name === null && sheet.contains(document.activeElement)) {
      this.buttons.find(({ dataset }) => dataset.panel === this.open)?.focus();
    }
    for (const opener of this.buttons) {
      const section = byId(`panel-${opener.dataset.panel}`);

      section.hidden = opener.dataset.panel !== name;
      opener.setAttribute("aria-expanded", String(!section.hidden));
      if (!section.hidden) {
        byId("sheet-title").textContent = section.getAttribute("aria-label");
      }
    }

    this.open = name;
    sheet.hidden = name === null;
    if (name !== null) {
      sheet.focus();
    }
  }
}
