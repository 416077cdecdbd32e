// The agent preset sends an old tool result or argument as one line, which `src/core/messages/cleared.ts` writes.
import type { Line } from "../../src/server/page/protocol.js";
import type { Scene } from "../scene.js";

const CLEARED = /^\[Cleared to save room: |"_cleared": ?"/;
const REFERENCE = /\bReference cleared:(\d+)-/g;

function clearedTexts({ parts }: Line): string[] {
  return parts.flatMap(({ text }) => (CLEARED.test(text) ? [text] : []));
}

/** Whether a message of an input stands for one that was cleared. */
export function isCleared(line: Line): boolean {
  return clearedTexts(line).length > 0;
}

/** The messages that were sent in the place of others at a turn, counted from 1. */
function madeLines({ turns }: Scene, turn: number): Line[] {
  const input = turns[turn - 1]?.input ?? [];
  return input.flatMap((piece) => ("from" in piece ? [] : (turns[piece.turn - 1]?.lines[piece.slot] ?? [])));
}

/** The places in the conversation of the messages that were cleared at a turn. */
export function clearedAt(scene: Scene, turn: number): Set<number> {
  if (!scene.turns[turn - 1]?.clearedMessages) return new Set();
  // A reference does not count the system prompt.
  const system = scene.lines.findIndex(({ role }) => role !== "system");
  const references = madeLines(scene, turn).flatMap(clearedTexts).join("\n").matchAll(REFERENCE);
  return new Set(Array.from(references, ([, position]) => system + Number(position)));
}
