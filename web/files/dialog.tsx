import { signal } from "@preact/signals";
import type { VNode } from "preact";
import type { ReadOptions } from "../../src/files/conversation.js";
import type { FileFailure, PageFile } from "../../src/server/page/file-protocol.js";
import { replay } from "../actions.js";
import { call, failureOf } from "../api.js";
import { Dialog } from "../components/controls.js";
import { notice } from "../scene.js";
import { number, texts } from "../texts/index.js";
import type { OpenedFile } from "./opened.js";
import { fileTexts } from "./texts.js";

type Question = { file: File; options: ReadOptions } & ({ failure: FileFailure } | PageFile);

/** What must be settled before a file can be replayed. */
const question = signal<Question>();
export const reading = signal(false);

function close(): void {
  question.value = undefined;
}

export async function openFile(file: File, options: ReadOptions = {}): Promise<void> {
  close();
  reading.value = true;
  const query = new URLSearchParams({ ...options, name: file.name, roles: JSON.stringify(options.roles ?? {}) });
  try {
    const { conversations, encoding } = await call<PageFile>(`page/file?${query}`, file);
    if (conversations[0] && conversations.length === 1)
      void replay(file.name, conversations[0], { file: { encoding } });
    else question.value = { file, options, conversations, encoding };
  } catch (error) {
    const failure: FileFailure = failureOf(error);
    if (failure.setting) question.value = { file, options, failure };
    else notice.value = failure.message;
  } finally {
    reading.value = false;
  }
}

export function pickFile(): void {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = () => input.files?.[0] && openFile(input.files[0]);
  input.click();
}

/** What a replay's heading says of its file. */
export function FileNote({ file }: { file: OpenedFile }): VNode | null {
  if (!file.encoding) return null;
  return (
    <p>
      <small>{fileTexts.value.readAs(file.encoding)}</small>
    </p>
  );
}

export function FileDialog(): VNode | null {
  const asked = question.value;
  if (!asked) return null;
  return "failure" in asked ? <Settle {...asked} /> : <Pick {...asked} />;
}

function Pick({ file, conversations, encoding }: Extract<Question, { conversations: unknown }>): VNode {
  const t = { ...texts.value, ...fileTexts.value };
  function run({ index }: Record<string, string>): void {
    const chosen = conversations[Number(index)];
    close();
    if (chosen) void replay(`${file.name} · ${chosen.id ?? Number(index) + 1}`, chosen, { file: { encoding } });
  }
  return (
    <Dialog title={file.name} onClose={close} submit={{ label: t.replay, run }}>
      <label class="field">
        {t.pickConversation}
        <select name="index">
          {conversations.map(({ id, messages }, index) => (
            <option key={index} value={index}>
              {id ?? index + 1} · {t.messageCount(number(messages.length))}
            </option>
          ))}
        </select>
      </label>
    </Dialog>
  );
}

function Settle({ file, options, failure }: Extract<Question, { failure: unknown }>): VNode {
  const t = { ...texts.value, ...fileTexts.value };
  const { speaker } = failure;
  const known = Object.entries(options.roles ?? {}).map((pair) => pair.join("="));

  function run({ role, speakers = "", ...rest }: Record<string, string>): void {
    const pairs = [...speakers.matchAll(/^\s*(.+?)\s*=\s*(user|assistant|system|tool|text)\s*$/gm)];
    const roles = Object.fromEntries([
      ...pairs.map((pair) => pair.slice(1)),
      ...(speaker ? [[speaker.name, role]] : []),
    ]);
    void openFile(file, { ...Object.fromEntries(Object.entries(rest).filter(([, value]) => value)), roles });
  }

  return (
    <Dialog title={t.fileTitle} onClose={close} submit={{ label: t.fileRead, run }}>
      <p class="notice" lang="en">
        {failure.message}
      </p>
      {speaker && (
        <label class="field">
          {t.whoIs(speaker.name)}
          <select name="role">
            {(["user", "assistant", "system", "tool"] as const).map((role) => (
              <option key={role} value={role}>
                {t.roles[role]}
              </option>
            ))}
            {speaker.mayBeText && <option value="text">{t.justText}</option>}
          </select>
        </label>
      )}
      <details open={!speaker}>
        <summary>{t.advanced}</summary>
        <div class="stack">
          <div class="columns">
            {Object.entries(t.fileOptions).map(([name, label]) => (
              <label key={name} class="field">
                {label}
                <input name={name} defaultValue={options[name as "encoding"]} aria-invalid={name === failure.setting} />
              </label>
            ))}
          </div>
          <label class="field">
            {t.speakers}
            <textarea name="speakers" defaultValue={known.join("\n")} />
          </label>
        </div>
      </details>
    </Dialog>
  );
}
