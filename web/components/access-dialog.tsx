import type { VNode } from "preact";
import { show } from "../actions.js";
import { access, accessPrompt } from "../api.js";
import { scene } from "../scene.js";
import { texts } from "../texts/index.js";
import { Dialog } from "./controls.js";

/** What a header can carry. */
const PRINTABLE = "[ -~]*";

export function askForAccess(): void {
  accessPrompt.value = "asked";
}

export function AccessDialog(): VNode {
  const t = texts.value;
  const needed = accessPrompt.value === "needed";
  const close = (): void => {
    accessPrompt.value = undefined;
  };
  function run({ token = "", key = "" }: Record<string, string>): void {
    close();
    // Under another key, the open thread's id would name another thread.
    if (scene.value?.thread && key.trim() !== access.value.key) show(undefined);
    access.value = { token: token.trim(), key: key.trim() };
  }
  const secret = { type: "password", autocomplete: "off", pattern: PRINTABLE } as const;
  return (
    <Dialog title={t.access} onClose={close} submit={{ label: t.tokenSubmit, run }}>
      <label class="field">
        {t.tokenTitle}
        <input {...secret} name="token" required={needed} defaultValue={needed ? "" : access.value.token} />
        {needed && access.value.token ? <small class="error">{t.tokenWrong}</small> : <small>{t.tokenBody}</small>}
      </label>
      <label class="field">
        {t.key}
        <input {...secret} name="key" defaultValue={access.value.key} />
        <small>{t.keyHint}</small>
      </label>
    </Dialog>
  );
}
