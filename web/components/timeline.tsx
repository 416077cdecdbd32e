import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { chartSvg } from "../../src/tools/replay/chart.js";
import { Cost } from "../replay/cost.js";
import { Figures } from "../replay/figures.js";
import { chooseTurn, type Scene, turn } from "../scene.js";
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
      <Cost scene={scene} />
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
