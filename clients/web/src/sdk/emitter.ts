export class Emitter<Events> {
  private readonly listeners: { [Type in keyof Events]?: Set<(value: Events[Type]) => void> } = {};

  /** Returns a function that stops the listening. */
  on<Type extends keyof Events>(type: Type, listener: (value: Events[Type]) => void): () => void {
    const listeners = this.listeners[type] ?? new Set();

    this.listeners[type] = listeners.add(listener);
    return () => listeners.delete(listener);
  }

  protected emit<Type extends keyof Events>(type: Type, value: Events[Type]): void {
    for (const listener of [...(this.listeners[type] ?? [])]) {
      listener(value);
    }
  }
}
