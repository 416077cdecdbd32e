import type { ComponentChildren, VNode } from "preact";
import type { Budget } from "../../src/tools/replay/budgets.js";
import { type Cache, cachesOf } from "../../src/tools/replay/cost.js";
import { dollars, percent, roundRatio, times } from "../../src/tools/replay/format.js";
import type { TracedValue } from "../../src/tools/replay/values.js";
import { explain } from "../failures/explain.js";
import { language, number, texts } from "../texts/index.js";
import type { Column } from "./other-budgets.js";
import { prices } from "./prices.js";
import { replayTexts } from "./texts.js";

/** A column, with its figures at the chosen prices once it has been played. */
export interface PricedColumn extends Column {
  budget?: Budget | undefined;
}

type Row = [label: string, whole: ComponentChildren, cell: (budget: Budget, lost: TracedValue[]) => ComponentChildren];

const MOST_LOST = 5;

export function Ratio({ ratio }: { ratio: number }): VNode {
  const rounded = roundRatio(ratio);
  return <b class={rounded < 1 ? "cheaper" : rounded > 1 ? "dearer" : ""}>{times(ratio, language.value)}</b>;
}

function costRow(cache: Cache, { cost }: Budget): Row {
  const t = replayTexts.value;
  const cell = (ratio = 0, amount = 0): VNode => (
    <>
      <Ratio ratio={ratio} /> {prices.value && <small class="money">{dollars(amount, language.value)}</small>}
    </>
  );
  return [
    t.costRow(t.caches[cache]),
    cell(1, cost.whole[cache]),
    (one) => cell(one.cost.ratio[cache], one.cost.summarized[cache]),
  ];
}

function lostCell(lost: TracedValue[]): VNode {
  const first = lost.slice(0, MOST_LOST).map(({ value }) => value);
  const more = lost.length > MOST_LOST && replayTexts.value.more(number(lost.length - MOST_LOST));
  return <small>{[...first, more].filter(Boolean).join(" · ") || "–"}</small>;
}

function rowsFor(shown: Budget, columns: PricedColumn[]): Row[] {
  const t = replayTexts.value;
  const all = number(shown.valuesKept + shown.valuesLost);
  const cleared: Row = [t.cleared, "0", ({ messagesCleared }) => number(messagesCleared)];
  const shortened: Row = [t.shortened, "0", ({ turnsShortened }) => number(turnsShortened)];
  return [
    ...cachesOf(shown.cost.ratio).map((cache) => costRow(cache, shown)),
    [t.saved, "–", ({ tokensSaved, tokensWithout }) => percent(tokensSaved, tokensWithout, language.value)],
    [t.summaries, "0", ({ summaries }) => number(summaries)],
    [t.messages, "0", ({ messagesSummarized }) => number(messagesSummarized)],
    ...(columns.some(({ budget }) => budget?.messagesCleared) ? [cleared] : []),
    ...(columns.some(({ budget }) => budget?.turnsShortened) ? [shortened] : []),
    [t.values, `${all}/${all}`, ({ valuesKept }) => `${number(valuesKept)}/${all}`],
    [t.lost, "–", (_, lost) => lostCell(lost)],
  ];
}

function titleOf({ maxTokens, result }: Column): string {
  const isSystemOnTop = result?.scene.turns.some(({ budget }) => budget > maxTokens);
  return isSystemOnTop ? texts.value.plusSystem(number(maxTokens)) : number(maxTokens);
}

interface Props {
  shown: Budget;
  columns: PricedColumn[];
  onUse(maxTokens: number): void;
  onRemove(maxTokens: number): void;
}

/** A column for the whole history, and one for each budget. */
export function BudgetTable({ shown, columns, onUse, onRemove }: Props): VNode {
  const t = replayTexts.value;
  const rows = rowsFor(shown, columns);
  const heading = ({ maxTokens, budget, result }: PricedColumn): VNode => (
    <th key={maxTokens} scope="col">
      {titleOf({ maxTokens, result })}
      <div>
        {maxTokens === shown.maxTokens ? (
          <small>{t.shown}</small>
        ) : (
          <>
            {budget && (
              <button
                type="button"
                class="link"
                aria-label={`${t.use} ${number(maxTokens)}`}
                onClick={() => onUse(maxTokens)}
              >
                {t.use}
              </button>
            )}
            <button
              type="button"
              class="link"
              aria-label={`${t.remove} ${number(maxTokens)}`}
              onClick={() => onRemove(maxTokens)}
            >
              {t.remove}
            </button>
          </>
        )}
      </div>
    </th>
  );
  const unplayed = ({ maxTokens, failure }: PricedColumn): VNode => (
    <td key={maxTokens}>
      <small class={failure && "dearer"}>{failure ? explain(failure) : t.playing}</small>
    </td>
  );
  return (
    <div class="budget-table">
      <table style={{ "--columns": columns.length + 1 }}>
        <thead>
          <tr>
            <th scope="col">Max Tokens</th>
            {columns.map(heading)}
            <th scope="col">{t.wholeHistory}</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(([label, whole, cell], at) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {columns.map((column) =>
                column.budget ? (
                  <td key={column.maxTokens}>{cell(column.budget, column.result?.totals.lost ?? [])}</td>
                ) : at === 0 ? (
                  unplayed(column)
                ) : (
                  <td key={column.maxTokens} />
                ),
              )}
              <td>{whole}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
