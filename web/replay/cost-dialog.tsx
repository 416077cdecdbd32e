import type { VNode } from "preact";
import { useId, useState } from "preact/hooks";
import { type Budget, verdictsOf } from "../../src/tools/replay/budgets.js";
import { TYPICAL_CACHE } from "../../src/tools/replay/cost.js";
import { times } from "../../src/tools/replay/format.js";
import { Dialog } from "../components/controls.js";
import type { Scene } from "../scene.js";
import { isStale } from "../settings.js";
import { language, number } from "../texts/index.js";
import { authorLine } from "./author.js";
import { BudgetTable, type PricedColumn } from "./budget-table.js";
import type { OtherBudgets } from "./other-budgets.js";
import { PriceFields, prices } from "./prices.js";
import { replayTexts } from "./texts.js";

interface Props {
  shown: Budget;
  columns: PricedColumn[];
  others: OtherBudgets;
  scene: Scene;
  onUse(maxTokens: number): void;
  onClose(): void;
}

/** Digits, perhaps in groups of three. */
const BUDGET = /^[1-9](?:\d{0,8}|\d{0,2}(?:[.,\s]\d{3}){1,2})$/;

function verdictLines(budgets: Budget[]): string[] {
  const t = replayTexts.value;
  const lines = verdictsOf(budgets).map(({ cache, maxTokens, ratio, pays }) => {
    const [ifPays, ifNot] = budgets.length > 1 ? [t.cheapest, t.allLose] : [t.pays, t.loses];
    return (pays ? ifPays : ifNot)(t.when[cache], times(ratio, language.value), number(maxTokens));
  });
  return lines.length > 0 ? lines : [t.same];
}

export function CostDialog({ shown, columns, others, scene, onUse, onClose }: Props): VNode {
  const t = replayTexts.value;
  const id = useId();
  const [typed, setTyped] = useState("");
  const [refused, setRefused] = useState(false);
  const budgets = columns.flatMap(({ budget }) => budget ?? []);
  const { least, minutes } = prices.value?.agent.cache ?? TYPICAL_CACHE;

  function add(): void {
    const valid = BUDGET.test(typed.trim());
    setRefused(!valid);
    if (!valid) return;
    const maxTokens = Number(typed.replace(/\D/g, ""));
    if (maxTokens !== shown.maxTokens) void others.add(maxTokens);
    setTyped("");
  }

  return (
    <Dialog title={t.open} onClose={onClose}>
      <div class="cost-dialog stack">
        <div class="field">
          <label for={id}>{t.budget}</label>
          <div class="row">
            <input
              id={id}
              inputMode="numeric"
              value={typed}
              aria-invalid={refused}
              aria-describedby={`${id}-hint`}
              onInput={({ currentTarget }) => setTyped(currentTarget.value)}
              onKeyDown={({ key }) => key === "Enter" && add()}
            />
            <button type="button" class="primary" onClick={add}>
              {t.add}
            </button>
          </div>
          <small id={`${id}-hint`} class={refused ? "error" : ""}>
            {refused ? t.notBudget : scene.author && t.paid(scene.author)}
          </small>
        </div>
        {isStale(scene) && <p class="notice calm">{t.earlierSettings}</p>}
        <BudgetTable shown={shown} columns={columns} onUse={onUse} onRemove={others.remove} />
        <div class="verdicts" aria-live="polite">
          {verdictLines(budgets).map((line) => (
            <p key={line}>{line}</p>
          ))}
          {columns.map(
            ({ maxTokens, budget, result }) =>
              result &&
              Boolean(budget?.standIns) && (
                <p key={maxTokens} class="dearer">
                  {t.at(number(maxTokens))} {authorLine(result.scene)}
                </p>
              ),
          )}
        </div>
        <PriceFields />
        <small>
          {t.method(number(least), number(minutes))} {!prices.value && t.typical}{" "}
          {budgets.some(({ cost }) => cost.estimated) && t.estimated} {t.valuesHint}
        </small>
      </div>
    </Dialog>
  );
}
