import { useEffect, useMemo, useState } from "preact/hooks";
import type { PageFailure } from "../../src/server/page/protocol.js";
import { type Totals, totalsOf } from "../../src/tools/replay/totals.js";
import { show } from "../actions.js";
import { failureOf, stream } from "../api.js";
import { type Scene, withEvents } from "../scene.js";
import { edit } from "../settings.js";

/** The conversation under one budget. While it is being played, it has neither a result nor a failure. */
export interface Column {
  maxTokens: number;
  result?: { scene: Scene; totals: Totals };
  failure?: PageFailure;
}

async function play(shown: Scene, maxTokens: number, signal: AbortSignal): Promise<Column> {
  const { recording, upstreamModel } = shown;
  const settings = shown.settings && { ...shown.settings, maxTokens };
  let scene: Scene = { ...shown, settings, turns: [] };
  try {
    for await (const events of stream("page/replay", { recording, settings, upstreamModel }, signal)) {
      scene = withEvents(scene, events);
    }
    const totals = totalsOf(recording.messages, scene.turns);
    return { maxTokens, result: { scene: { ...scene, activity: undefined }, totals } };
  } catch (error) {
    return { maxTokens, failure: failureOf(error) };
  }
}

export interface OtherBudgets {
  columns: Column[];
  add(maxTokens: number): Promise<void>;
  /** Also stops it, if it is being played. */
  remove(maxTokens: number): void;
  /** Puts a column on screen as it was played. The one that was there stays among the others. */
  use(maxTokens: number): void;
}

/** Replays a scene's conversation under more budgets, with its other settings. Unmounting stops them. */
export function useOtherBudgets(scene: Scene, played: Column): OtherBudgets {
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
  function use(maxTokens: number): void {
    const chosen = columns.find((one) => one.maxTokens === maxTokens)?.result?.scene;
    if (!chosen) return;
    put(maxTokens, played);
    edit({ maxTokens: chosen.settings?.maxTokens });
    show(chosen);
  }
  return { columns, add, remove, use };
}
