import { useEffect, useMemo, useState } from "preact/hooks";
import type { ReplayTurn } from "../../src/replay/replay.js";
import { type Totals, totalsOf } from "../../src/replay/totals.js";
import type { PageFailure } from "../../src/server/page/protocol.js";
import { failureOf, stream } from "../api.js";
import type { Scene } from "../scene.js";
import { upstreamModel } from "../settings.js";

/** The conversation under one budget. While it is being played, it has neither a result nor a failure. */
export interface Column {
  maxTokens: number;
  result?: { turns: readonly ReplayTurn[]; totals: Totals };
  failure?: PageFailure;
}

async function play({ recording, settings }: Scene, maxTokens: number, signal: AbortSignal): Promise<Column> {
  const body = { recording, settings: { ...settings, maxTokens }, upstreamModel: upstreamModel.value || undefined };
  const turns: ReplayTurn[] = [];
  try {
    for await (const events of stream("page/replay", body, signal)) {
      for (const event of events) if (event.type === "turn") turns.push(event.turn);
    }
    return { maxTokens, result: { turns, totals: totalsOf(recording.messages, turns) } };
  } catch (error) {
    return { maxTokens, failure: failureOf(error) };
  }
}

export interface OtherBudgets {
  columns: Column[];
  add(maxTokens: number): Promise<void>;
  /** Also stops it, if it is being played. */
  remove(maxTokens: number): void;
}

/** Replays a scene's conversation under more budgets, with its other settings. Unmounting stops them. */
export function useOtherBudgets(scene: Scene): OtherBudgets {
  const [columns, setColumns] = useState<Column[]>([]);
  const running = useMemo(() => new Map<number, AbortController>(), []);
  useEffect(
    () => () => {
      for (const controller of running.values()) controller.abort();
    },
    [],
  );

  function put(maxTokens: number, ...column: Column[]): void {
    setColumns((all) => [...all.filter((one) => one.maxTokens !== maxTokens), ...column]);
  }
  function remove(maxTokens: number): void {
    running.get(maxTokens)?.abort();
    put(maxTokens);
  }
  async function add(maxTokens: number): Promise<void> {
    if (columns.some((one) => one.maxTokens === maxTokens && !one.failure)) return;
    const controller = new AbortController();
    running.set(maxTokens, controller);
    put(maxTokens, { maxTokens });
    const column = await play(scene, maxTokens, controller.signal);
    if (!controller.signal.aborted) put(maxTokens, column);
  }
  return { columns, add, remove };
}
