import type { RefObject, VNode } from "preact";
import { useState } from "preact/hooks";
import { texts } from "../texts/index.js";

interface Props {
  text: string;
  /** Where the text stands, to be selected if it cannot be copied. */
  shownIn: RefObject<HTMLElement | null>;
  disabled?: boolean;
}

export function CopyButton({ text, shownIn, disabled }: Props): VNode {
  const [done, setDone] = useState<{ text: string; label: "copied" | "copyByHand" }>();
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setDone({ text, label: "copied" });
    } catch {
      // Browsers offer no clipboard over plain HTTP, except on loopback.
      if (shownIn.current) getSelection()?.selectAllChildren(shownIn.current);
      setDone({ text, label: "copyByHand" });
    }
  }
  return (
    <button type="button" aria-live="polite" disabled={disabled} onClick={copy}>
      {texts.value[done?.text === text ? done.label : "copy"]}
    </button>
  );
}
