// What the keys, a gamepad's buttons and the page's own buttons can ask of climbers and ragdolls.

export interface Binding {
  /** As a keyboard event has it, in lower case, and as the page shows it. */
  key: [value: string, label: string];
  /** Its index in a gamepad's standard mapping, and its usual name. */
  button: [index: number, label: string];
}

export const BINDINGS = {
  left_hand: { key: ["1", "1"], button: [4, "LB"] },
  right_hand: { key: ["2", "2"], button: [5, "RB"] },
  left_foot: { key: ["3", "3"], button: [6, "LT"] },
  right_foot: { key: ["4", "4"], button: [7, "RT"] },
  up: { key: ["arrowup", "↑"], button: [12, "↑"] },
  down: { key: ["arrowdown", "↓"], button: [13, "↓"] },
  left: { key: ["arrowleft", "←"], button: [14, "←"] },
  right: { key: ["arrowright", "→"], button: [15, "→"] },
  grip: { key: [" ", "Space"], button: [0, "A"] },
  back: { key: ["b", "B"], button: [1, "B"] },
  fall: { key: ["x", "X"], button: [2, "X"] },
  auto: { key: ["a", "A"], button: [3, "Y"] },
  forces: { key: ["f", "F"], button: [8, "Back"] },
  physics: { key: ["p", "P"], button: [9, "Start"] },
  collapse: { key: ["c", "C"], button: [10, "LS"] },
} satisfies Record<string, Binding>;

export type Command = keyof typeof BINDINGS;

export function commandWith(test: (binding: Binding) => boolean): Command | undefined {
  return (Object.keys(BINDINGS) as Command[]).find((command) => test(BINDINGS[command]));
}
