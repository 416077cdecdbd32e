import type { VNode } from "preact";
import type { PageTurn } from "../../src/server/page/protocol.js";
import { number, texts } from "../texts/index.js";

const SECTIONS = ["system", "summary", "facts", "recall", "messages"] as const;

/** How much of the budget each part of an input takes. */
export function Meter({ sections, tokensAfter, budget }: Pick<PageTurn, "sections" | "tokensAfter" | "budget">): VNode {
  const t = texts.value;
  return (
    <div class="meter row">
      <div class="bar grow" aria-hidden="true">
        {SECTIONS.map((name) => (
          <i
            key={name}
            class={name}
            title={t.sections[name]}
            style={{ width: `${(100 * sections[name]) / budget}%` }}
          />
        ))}
      </div>
      <span>
        <b>{number(tokensAfter)}</b> {t.of} {number(budget)} tokens
      </span>
    </div>
  );
}
