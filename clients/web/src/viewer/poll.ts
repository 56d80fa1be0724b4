/**
 * Runs `job` now, and again `seconds` after each run ends, while `wanted` and the tab is in sight.
 * A failed run is simply tried again: the stream is what reports a lost server.
 */
export function poll(
  seconds: number,
  signal: AbortSignal | null,
  wanted: () => boolean,
  job: () => Promise<void>,
): void {
  const IDLE_MS = 100;

  const run = async () => {
    if (signal?.aborted) {
      return;
    }

    const due = wanted() && !document.hidden;
    if (due) {
      await job().catch(() => {});
    }
    setTimeout(run, due ? 1000 * seconds : IDLE_MS);
  };
  run();
}
