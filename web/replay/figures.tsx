import type { VNode } from "preact";
import { percent } from "../../src/tools/replay/format.js";
import { totals } from "../scene.js";
import { language, number } from "../texts/index.js";
import { replayTexts } from "./texts.js";

export function Figures(): VNode {
  const [t, all] = [replayTexts.value, totals.value];
  const spent = all ? all.usage.inputTokens + all.usage.outputTokens : 0;
  const values = all ? all.kept.length + all.lost.length : 0;
  const figures = [
    [t.saved, all && percent(all.tokensSaved, all.tokensWithout, language.value)],
    [t.largest, all && number(all.largestInput)],
    [t.summaries, all && number(all.summaries.length)],
    [t.values, all && `${number(all.kept.length)}/${number(values)}`, t.valuesHint],
  ];
  return (
    <>
      <dl>
        {figures.map(([label, value, hint]) => (
          <div key={label} title={hint}>
            <dt>{label}</dt>
            <dd>{value ?? "–"}</dd>
          </div>
        ))}
      </dl>
      <small>{all && t.savedHint(number(all.tokensWith), number(all.tokensWithout), number(spent))}</small>
    </>
  );
}
