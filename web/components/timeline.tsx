import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { chartSvg } from "../../src/replay/chart.js";
import { chooseTurn, type Scene, totals, turn } from "../scene.js";
import { language, number, texts } from "../texts/index.js";

export function Timeline({ scene }: { scene: Scene }): VNode {
  const t = texts.value;
  const [now, count] = [turn.value?.turn ?? 1, scene.turns.length];
  const step = (label: string, by: number, arrow: string): VNode => (
    <button type="button" class="quiet" aria-label={label} onClick={() => chooseTurn(now + by)}>
      {arrow}
    </button>
  );
  return (
    <section class="card timeline" aria-label={t.chart}>
      <div>
        <Chart scene={scene} />
        <input
          type="range"
          aria-label={t.turn}
          min={1}
          max={count}
          value={now}
          onInput={({ currentTarget }) => chooseTurn(currentTarget.valueAsNumber)}
        />
      </div>
      <div class="figures">
        <Figures />
        <div class="row stepper">
          {step(t.previous, -1, "←")}
          <span class="grow">
            {t.turn} <b>{number(now)}</b> {t.of} {number(count)}
          </span>
          {step(t.next, 1, "→")}
        </div>
      </div>
    </section>
  );
}

function Chart({ scene: { turns } }: { scene: Scene }): VNode {
  const t = texts.value;
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(600);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.max(240, entry?.contentRect.width ?? 0)));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);

  const marks = turns.filter(({ summarized }) => summarized).map((one) => one.turn);
  const svg = chartSvg({
    series: [
      { label: t.whole, tokens: turns.map(({ tokensBefore }) => tokensBefore), baseline: true },
      { label: t.sent, tokens: turns.map(({ tokensAfter }) => tokensAfter), budget: turn.value?.budget, marks },
    ],
    labels: { ...t, title: t.chart, description: t.chartHint, tokens: "Tokens", summary: t.sections.summary },
    locale: language.value,
    width,
    height: width < 480 ? 210 : 190,
    selected: turn.value?.turn,
  });

  function point({ clientX, buttons, type }: MouseEvent): void {
    const chart = box.current?.querySelector("svg");
    if (!chart || (type !== "click" && buttons !== 1)) return;
    const [left = 0, right = 1, all = 1] = ["left", "right", "turns"].map((name) => Number(chart.dataset[name]));
    chooseTurn(1 + Math.round(((clientX - chart.getBoundingClientRect().left - left) / (right - left)) * (all - 1)));
  }

  return (
    // biome-ignore lint/a11y: the slider below is the keyboard's way to do the same.
    <div class="chart" ref={box} onClick={point} onPointerDown={point} onPointerMove={point}>
      {/* It holds only numbers and the page's own labels. */}
      <div dangerouslySetInnerHTML={{ __html: svg }} />
    </div>
  );
}

function Figures(): VNode {
  const [t, all] = [texts.value, totals.value];
  const percent = new Intl.NumberFormat(language.value, { style: "percent" });
  const spent = all ? all.usage.inputTokens + all.usage.outputTokens : 0;
  const values = all ? all.kept.length + all.lost.length : 0;
  const figures = [
    [t.saved, all && percent.format(all.tokensSaved / all.tokensWithout)],
    [t.largest, all && number(all.largestInput)],
    [t.views.summaries, all && number(all.summaries.length)],
    [t.valuesKept, all && `${number(all.kept.length)}/${number(values)}`],
  ];
  return (
    <>
      <dl>
        {figures.map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value ?? "–"}</dd>
          </div>
        ))}
      </dl>
      <small>{all && t.savedHint(number(all.tokensWith), number(all.tokensWithout), number(spent))}</small>
    </>
  );
}
