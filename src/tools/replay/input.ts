import type { ReplayTurn, Summary } from "./replay.js";

export interface Input {
  /** Exactly what the model received. */
  messages: object[];
  /** For each of them, its place in the conversation. It is `undefined` for one that was shortened, joined or written. */
  places: (number | undefined)[];
  system: string | undefined;
  record: Summary | undefined;
}

/** Rebuilds the model's input at a turn, counted from 1. This file imports no code, so a browser can load it. */
export function inputAt(conversation: readonly object[], turns: readonly ReplayTurn[], turn: number): Input {
  const sent = (turns[turn - 1]?.input ?? []).flatMap((piece): [object, number?][] =>
    "from" in piece
      ? conversation.slice(piece.from, piece.to).map((message, step) => [message, piece.from + step])
      : [[turns[piece.turn - 1]?.made[piece.slot] as object]],
  );
  const past = turns.slice(0, turn);
  return {
    messages: sent.map(([message]) => message),
    places: sent.map(([, place]) => place),
    system: past.findLast(({ system }) => system !== undefined)?.system,
    record: past.findLast(({ record }) => record)?.record,
  };
}
