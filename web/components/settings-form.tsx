import type { ComponentChildren, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { PageSettings } from "../../src/server/page/protocol.js";
import { codeFor } from "../code.js";
import { parseCount } from "../count.js";
import { liveTexts } from "../live/texts.js";
import { liveChat } from "../scene.js";
import {
  edit,
  edits,
  info,
  maxTokensOf,
  serverModel,
  settingErrors,
  settings,
  settingsValid,
  upstreamModel,
} from "../settings.js";
import { number, texts } from "../texts/index.js";
import { CopyButton } from "./copy-button.js";

const PROMPTS = [
  ["initialSummarizationPrompt", "Initial Summarization Prompt"],
  ["existingSummarizationPrompt", "Existing Summarization Prompt"],
  ["finalPrompt", "Default Final Prompt"],
] as const;

function control(name: string) {
  return { id: name, "aria-describedby": `${name}-note`, "aria-invalid": Boolean(settingErrors.value[name]) };
}

function Field(props: { name: string; label: string; hint?: string; children: ComponentChildren }): VNode {
  const error = settingErrors.value[props.name];
  return (
    <div class="field">
      <label for={props.name}>{props.label}</label>
      {props.children}
      <small id={`${props.name}-note`} class={error ? "error" : ""} aria-live="polite">
        {error || props.hint}
      </small>
    </div>
  );
}

interface CountProps {
  name: "maxTokens" | "maxSummaryTokens";
  label: string;
  /** What the field stands for when it is empty, if it may be. */
  placeholder: string | undefined;
}

function Count({ name, label, placeholder }: CountProps): VNode {
  const value = settings.value[name];
  // What is typed stays as it is typed, for as long as it stands for the setting.
  const [typed, setTyped] = useState("");
  function type(text: string): void {
    setTyped(text);
    edit({ [name]: text.trim() ? parseCount(text) : undefined });
  }
  return (
    <Field name={name} label={label} hint={texts.value[`${name}Hint`]}>
      <input
        {...control(name)}
        inputMode="numeric"
        autocomplete="off"
        placeholder={placeholder}
        value={Object.is(parseCount(typed), value) ? typed : Number.isNaN(value) ? "" : (value ?? "")}
        onInput={({ currentTarget }) => type(currentTarget.value)}
      />
    </Field>
  );
}

export function SettingsForm(): VNode {
  const [t, now] = [texts.value, settings.value];
  const defaultTokens = maxTokensOf({ ...now, maxTokens: undefined });
  return (
    <div class="stack">
      {liveChat.value && <p class="notice calm">{liveTexts.value.settingsNote}</p>}
      <Field name="model" label="Model" hint={t[`${now.model}Hint`]}>
        <select
          {...control("model")}
          value={now.model}
          onChange={({ currentTarget }) => edit({ model: currentTarget.value as PageSettings["model"] })}
        >
          <option value="extractive">{t.extractive}</option>
          {serverModel.value && <option value="server">{serverModel.value}</option>}
        </select>
      </Field>
      {info.value?.upstream && (
        <Field name="upstreamModel" label={t.upstreamModel} hint={t.upstreamHint}>
          <input
            {...control("upstreamModel")}
            value={upstreamModel.value}
            onInput={({ currentTarget }) => {
              upstreamModel.value = currentTarget.value.trim();
            }}
          />
        </Field>
      )}
      <Field name="preset" label={t.preset} hint={now.preset === "agent" ? t.agentHint : undefined}>
        <select
          {...control("preset")}
          value={now.preset}
          onChange={({ currentTarget }) => edit({ preset: currentTarget.value as PageSettings["preset"] })}
        >
          <option value="none">{t.presets.none}</option>
          <option value="agent">{t.presets.agent}</option>
        </select>
      </Field>
      {PROMPTS.map(([name, label]) => (
        <Field key={name} name={name} label={label}>
          <textarea
            {...control(name)}
            value={now[name]}
            onInput={(event) => edit({ [name]: event.currentTarget.value })}
          />
        </Field>
      ))}
      <details>
        <summary>{t.advanced}</summary>
        <div class="stack">
          <Count name="maxTokens" label="Max Tokens" placeholder={t.plusSystem(number(defaultTokens))} />
          <Count
            name="maxSummaryTokens"
            label="Max Summary Tokens"
            placeholder={now.preset === "agent" ? t.growsWithBudget : undefined}
          />
          <Field
            name="outputMessagesKey"
            label="Output Messages Key"
            hint={now.outputMessagesKey === "messages" ? t.replacesHistory : t.keepsHistory}
          >
            <select
              {...control("outputMessagesKey")}
              value={now.outputMessagesKey}
              onChange={(event) => edit({ outputMessagesKey: event.currentTarget.value as "messages" })}
            >
              <option>llm_input_messages</option>
              <option>messages</option>
            </select>
          </Field>
          <Field name="timeZone" label={t.timeZone} hint={t.timeZoneHint}>
            <input
              {...control("timeZone")}
              value={now.timeZone ?? ""}
              onInput={({ currentTarget }) => edit({ timeZone: currentTarget.value.trim() || undefined })}
            />
          </Field>
          <Field name="facts" label={t.factsOption}>
            <input
              {...control("facts")}
              type="checkbox"
              checked={now.facts}
              onChange={() => edit({ facts: !now.facts })}
            />
          </Field>
          <Field name="recall" label={t.recallOption} hint={now.recall ? t.recallHints[now.recall] : undefined}>
            <input
              {...control("recall")}
              type="checkbox"
              checked={Boolean(now.recall)}
              onChange={() =>
                edit({ recall: now.recall ? false : info.value?.presets[now.preset].settings.recall || "auto" })
              }
            />
          </Field>
        </div>
      </details>
      <Code />
    </div>
  );
}

function Code(): VNode {
  const t = texts.value;
  const name = info.value?.model ?? upstreamModel.value;
  const code = info.value ? codeFor(settings.value, info.value, name) : "";
  const isUnnamed = settings.value.model === "server" && !name;
  const block = useRef<HTMLPreElement>(null);

  return (
    <section class="code" aria-label={t.code}>
      <div class="row">
        <h2 class="grow">{t.code}</h2>
        <button type="button" class="quiet" disabled={!Object.keys(edits.value).length} onClick={() => edit(undefined)}>
          {t.reset}
        </button>
        <CopyButton text={code} shownIn={block} disabled={!settingsValid.value || isUnnamed} />
      </div>
      {isUnnamed ? <small>{t.upstreamNeeded}</small> : <pre ref={block}>{code}</pre>}
    </section>
  );
}
