import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type Budget, figuresOf, verdictsOf } from "../../src/tools/replay/budgets.js";
import { billFor, cachesOf } from "../../src/tools/replay/cost.js";
import { type Scene, totals } from "../scene.js";
import { maxTokensOf } from "../settings.js";
import { type PricedColumn, Ratio } from "./budget-table.js";
import { CostDialog } from "./cost-dialog.js";
import { type Column, useOtherBudgets } from "./other-budgets.js";
import { prices } from "./prices.js";
import { replayTexts } from "./texts.js";

function priced(column: Column): PricedColumn {
  const { maxTokens, result } = column;
  const figures = result && figuresOf([{ totals: result.totals, cost: billFor(result.scene.turns, prices.value) }]);
  return { ...column, budget: figures && { maxTokens, conversations: 1, ...figures } };
}

function inShort(budget: Budget): string {
  const t = replayTexts.value;
  const verdicts = verdictsOf([budget]);
  const losing = verdicts.flatMap(({ cache, pays }) => (pays ? [] : [cache]));
  if (verdicts.length === 0) return t.same;
  if (losing.length === 0) return t.paysAlways;
  if (losing.length === verdicts.length) return t.paysNever;
  if (losing.includes("cold")) return t.paysSometimes;
  return losing.includes("timed") ? t.paysOnlyCold : t.paysNotWarm;
}

/** What a replay cost. A chat does not know what a cache would serve, and part of a replay would mislead. */
export function Cost({ scene }: { scene: Scene }): VNode | null {
  const { kind, turns, expected, settings } = scene;
  const all = totals.value;
  const played = useMemo(
    () => all && settings && { maxTokens: maxTokensOf(settings), result: { scene, totals: all } },
    [all],
  );
  return kind === "replay" && played && turns.length === expected ? <CostLine scene={scene} played={played} /> : null;
}

function CostLine({ scene, played }: { scene: Scene; played: Column }): VNode | null {
  const t = replayTexts.value;
  const [open, setOpen] = useState(false);
  const others = useOtherBudgets(scene, played);
  const columns = useMemo(
    () => [played, ...others.columns].map(priced).sort((a, b) => a.maxTokens - b.maxTokens),
    [played, others.columns, prices.value],
  );
  const shown = columns.find(({ maxTokens }) => maxTokens === played.maxTokens)?.budget;
  if (!shown) return null;
  const { ratio, estimated } = shown.cost;

  function use(maxTokens: number): void {
    setOpen(false);
    others.use(maxTokens);
  }

  return (
    <div class="cost row wrap">
      <small title={estimated ? t.estimated : undefined}>{estimated ? t.estimatedCost : t.cost}</small>
      {cachesOf(ratio).map((cache) => (
        <span key={cache}>
          <Ratio ratio={ratio[cache] ?? 0} /> {t.caches[cache]}
        </span>
      ))}
      <b class="grow">{inShort(shown)}</b>
      <button type="button" class="link" onClick={() => setOpen(true)}>
        {t.open}
      </button>
      {open && (
        <CostDialog
          shown={shown}
          columns={columns}
          others={others}
          scene={scene}
          onUse={use}
          onClose={() => setOpen(false)}
        />
      )}
    </div>
  );
}
