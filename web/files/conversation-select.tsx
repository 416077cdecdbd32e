import type { VNode } from "preact";
import { number, texts } from "../texts/index.js";
import type { OpenedFile } from "./opened.js";
import { Select } from "./select.js";
import { fileTexts } from "./texts.js";

interface Props {
  opened: OpenedFile;
  class?: string;
  onChange(opened: OpenedFile): void;
}

export function ConversationSelect({ opened, onChange, ...rest }: Props): VNode | null {
  const { conversations } = opened.read;
  if (conversations.length < 2) return null;
  return (
    <Select
      {...rest}
      label={fileTexts.value.conversation}
      options={conversations.map(({ id, title, messages }, index) => [
        String(index),
        `${title ?? id ?? index + 1} · ${texts.value.messageCount(number(messages.length))}`,
      ])}
      value={String(opened.index)}
      onChange={(index) => onChange({ ...opened, index: Number(index) })}
    />
  );
}
