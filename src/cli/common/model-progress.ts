import type { LocalModelProgress } from "../../tools/local-model/options.js";

interface Output {
  log(line: string): void;
  terminal: { isTTY?: boolean; columns?: number; write(text: string): unknown };
}

const barWidth = 12;

/** Draws a bar on a terminal. Elsewhere, logs a line for each quarter. */
export function showProgress({ log, terminal }: Output): { update(event: LocalModelProgress): void; clear(): void } {
  let shown = "";
  let drawn = false;

  function clear(): void {
    if (drawn) terminal.write("\r\x1b[K");
    drawn = false;
  }

  function update(event: LocalModelProgress): void {
    if (event.stage === "fallback") {
      clear();
      log(event.message);
      return;
    }
    const step = terminal.isTTY ? 1 : 25;
    const percent = Math.floor((100 * event.done) / event.total / step) * step;
    const title = `${event.stage === "download" ? "Downloading" : "Converting"} ${event.model}`;
    const line = `${title}: ${percent}% of ${Math.ceil(event.total / 1e6)} MB`;
    if (line === shown) return;
    shown = line;
    if (terminal.isTTY && percent < 100) {
      const bar = "█".repeat(Math.floor((percent * barWidth) / 100)).padEnd(barWidth, "░");
      // A line that wraps cannot be redrawn.
      terminal.write(`\r${`${bar} ${line}`.slice(0, (terminal.columns || 80) - 1)}\x1b[K`);
      drawn = true;
    } else {
      clear();
      log(line);
    }
  }

  return { update, clear };
}
