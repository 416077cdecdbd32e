import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Change } from "../../src/tools/replay/totals.js";
import { chooseTurn, scene, sought, totals, turn } from "../scene.js";
import { number, texts } from "../texts/index.js";
import { whyLost } from "../why/lost.js";
import { whyTexts } from "../why/texts.js";
import { Empty } from "./controls.js";
import { VirtualList } from "./virtual-list.js";

function Difference({ kind, change }: { kind: "added" | "dropped"; change: Change }): VNode | null {
  const t = texts.value;
  if (change.sentences.length + change.facts.length === 0) return null;
  return (
    <div class={`difference ${kind}`}>
      <b>{t[kind]}</b> {kind === "dropped" && <small>{whyTexts.value.dropped}</small>}
      <ul>
        {change.sentences.map((sentence, index) => (
          <li key={index}>{sentence.replace(/^- /, "")}</li>
        ))}
        {change.facts.map((fact) => (
          <li key={fact}>
            <span class="badge facts">{t.fact}</span> {fact}
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Summaries(): VNode {
  const t = texts.value;
  const steps = totals.value?.summaries;
  const current = steps?.findLastIndex((step) => step.turn <= (turn.value?.turn ?? 0)) ?? 0;
  const target = useMemo(() => ({ index: Math.max(0, current), align: "start" as const }), [current]);
  if (!steps?.length) return <Empty>{steps ? t.noSummaries : t.afterRun}</Empty>;

  function row(index: number): VNode | undefined {
    const step = steps?.[index];
    return (
      step && (
        <section class="block summary">
          <header>
            <h3>
              {t.sections.summary} {number(index + 1)}
            </h3>
            <span class="grow">{t.standsFor(t.messageCount(number(step.summarizedMessages)))}</span>
            <button type="button" class="link" onClick={() => chooseTurn(step.turn)}>
              {t.turn} {number(step.turn)}
            </button>
          </header>
          <Difference kind="added" change={step.added} />
          <Difference kind="dropped" change={step.dropped} />
        </section>
      )
    );
  }
  return <VirtualList label={t.views.summaries} count={steps.length} row={row} target={target} />;
}

export function Values(): VNode {
  const t = texts.value;
  const values = totals.value && [...totals.value.lost, ...totals.value.kept];
  if (!values?.length) return <Empty>{values ? t.noValues : t.afterRun}</Empty>;

  function row(index: number): VNode | undefined {
    const traced = values?.[index];
    if (!traced) return undefined;
    const { value, context, message, lostAt } = traced;
    const find = (): void => {
      sought.value = { position: scene.value?.lines[message]?.position ?? message, text: value };
    };
    return (
      <article class="value">
        <header>
          <button type="button" class="link mono" onClick={find}>
            {value}
          </button>
          <span class={`badge ${lostAt ? "dropped" : "added"}`}>{lostAt ? t.lostAt(number(lostAt)) : t.kept}</span>
        </header>
        <small>{context}</small>
        {lostAt && scene.value && <p class="why">{whyLost(scene.value, traced)}</p>}
      </article>
    );
  }
  return <VirtualList label={t.views.values} count={values.length} row={row} />;
}
