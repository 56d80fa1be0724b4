import { type Action, button, byId, element } from "./dom";

const TOAST_MS = 8000;

let toastTimer: number | undefined;

/** A card in place of the scene. */
export function showNotice(title: string, text: string, action?: Action): void {
  const notice = byId("notice");

  notice.replaceChildren(element("h2", {}, title), element("p", {}, text));
  notice.append(...(action ? [button(action, "button primary")] : []));
  notice.hidden = false;
}

export function hideNotice(): void {
  byId("notice").hidden = true;
}

/** A line that goes away by itself. */
export function showToast(text: string, action?: Action): void {
  const toast = byId("toast");

  toast.replaceChildren(element("span", {}, text), ...(action ? [button(action)] : []));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), TOAST_MS);
}

export function complain(error: unknown): void {
  showToast((error as Error).message);
}
