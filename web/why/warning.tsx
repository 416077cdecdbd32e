import type { VNode } from "preact";
import type { Warning } from "../../src/core/base/events.js";
import { failureTexts } from "../failures/texts.js";
import { texts } from "../texts/index.js";
import { whyTexts } from "./texts.js";

/** The cause and the fix in the page's language, and then the server's own words, which have the figures. */
export function WarningNote({ warning: { code, message }, open }: { warning: Warning; open?: boolean }): VNode {
  return (
    <details class="warning" open={open}>
      <summary>{texts.value.warnings[code] ?? code}</summary>
      <p>{whyTexts.value.warnings[code]}</p>
      <small>
        {failureTexts.value.details} <span lang="en">{message}</span>
      </small>
    </details>
  );
}
