// The controls for plain values: numbers, switches and choices.

import type { Parameter } from "../../../sdk";
import { element } from "../dom";

export interface Control {
  inputs: HTMLElement[];
  show(value: unknown): void;
}

export type Change = (value: unknown) => void;

const rounded = (value: unknown) => String(Number(Number(value).toPrecision(6)));

export function numberBox(label: string, change: () => void): HTMLInputElement {
  const box = element("input", { type: "number", step: "any", ariaLabel: label });
  const typing = (active: boolean) => box.toggleAttribute("data-typing", active);

  box.addEventListener("input", () => typing(true));
  box.addEventListener("blur", () => typing(false));
  box.addEventListener("change", () => {
    typing(false);
    change();
  });
  return box;
}

export function numberControl(parameter: Parameter, change: Change): Control {
  const { name, type, slider, minimum, maximum } = parameter;
  const [from, to] = slider ?? [minimum, maximum];
  const box = numberBox(`${name}, exactly`, () => {
    if (Number.isFinite(box.valueAsNumber)) {
      change(box.valueAsNumber);
    }
  });
  const showInBox = (value: unknown) => {
    box.value = typeof value === "number" ? rounded(value) : "";
  };

  if (from === undefined || to === undefined) {
    return { inputs: [box], show: showInBox };
  }

  // Steps of a power of ten give numbers that a person would have typed.
  const step = type === "integer" ? 1 : 10 ** Math.floor(Math.log10((to - from) / 100));
  const range = element("input", { type: "range", ariaLabel: name });
  const show = (value: unknown) => {
    showInBox(value);
    range.value = String(value);
    range.style.setProperty("--filled", `${(100 * (range.valueAsNumber - from)) / (to - from)}%`);
  };

  Object.assign(range, { min: rounded(from), max: rounded(to), step: rounded(step) });
  range.addEventListener("input", () => {
    show(range.valueAsNumber);
    change(range.valueAsNumber);
  });
  return { inputs: [box, range], show };
}

/** Seconds, or "never". Switching that off brings back the seconds that there were. */
export function lifetimeControl(parameter: Parameter, change: Change): Control {
  const never = element("input", { type: "checkbox", ariaLabel: `${parameter.name}, never` });
  let seconds = typeof parameter.default === "number" ? parameter.default : 0;

  const set = (value: unknown) => {
    show(value);
    change(value);
  };
  const number = numberControl(parameter, set);
  const [box, ...range] = number.inputs as [HTMLElement, ...HTMLElement[]];
  const label = element("label", {}, never, "never");
  const show = (value: unknown) => {
    seconds = typeof value === "number" ? value : seconds;
    never.checked = value === "never";
    number.show(seconds);
    for (const input of number.inputs) {
      input.toggleAttribute("disabled", never.checked);
    }
  };

  never.addEventListener("change", () => set(never.checked ? "never" : seconds));
  return { inputs: [element("span", { className: "lifetime" }, label, box), ...range], show };
}

export function switchControl({ name }: Parameter, change: Change): Control {
  const box = element("input", { type: "checkbox", ariaLabel: name });

  box.addEventListener("change", () => change(box.checked));
  return { inputs: [box], show: (value) => Object.assign(box, { checked: value === true }) };
}

export function choiceControl({ name, choices = [] }: Parameter, change: Change): Control {
  const select = element(
    "select",
    { ariaLabel: name },
    ...choices.map((choice) => new Option(choice)),
  );

  select.addEventListener("change", () => change(select.value));
  return { inputs: [select], show: (value) => Object.assign(select, { value }) };
}

export function vectorControl({ name }: Parameter, change: Change): Control {
  const boxes = ["x", "y", "z"].map((axis) =>
    numberBox(`${name} ${axis}`, () => {
      const vector = boxes.map((box) => box.valueAsNumber);
      if (vector.every(Number.isFinite)) {
        change(vector);
      }
    }),
  );

  return {
    inputs: [element("span", { className: "vector" }, ...boxes)],
    show(value) {
      for (const [axis, box] of boxes.entries()) {
        box.value = Array.isArray(value) ? rounded(value[axis]) : "";
      }
    },
  };
}
