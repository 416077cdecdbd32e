import type { VNode } from "preact";
import { changeAccess } from "../address.js";
import { access, accessPrompt } from "../api.js";
import { info } from "../settings.js";
import { texts } from "../texts/index.js";
import { Dialog } from "./controls.js";

/** What a header can carry. */
const PRINTABLE = "[ -~]*";

export function askForAccess(): void {
  accessPrompt.value = "asked";
}

/** Says whose conversations the page shows and stores, as the server sees it. */
export function AccessButton(): VNode {
  const t = texts.value;
  const caller = info.value?.caller;
  const name = caller && (caller.ending ? `…${caller.ending}` : `#${caller.id.slice(0, 4)}`);
  const who = name ? `${t.keyWord} ${name}` : t.noKey;
  return (
    <button type="button" class="quiet access" aria-label={info.value && `${t.access}: ${who}`} onClick={askForAccess}>
      <span>{t.access}</span>{" "}
      {info.value &&
        (name ? (
          <span class="badge added">
            <span>{t.keyWord}</span> {name}
          </span>
        ) : (
          <span class="badge">{who}</span>
        ))}
    </button>
  );
}

export function AccessDialog(): VNode {
  const t = texts.value;
  const needed = accessPrompt.value === "needed";
  const close = (): void => {
    accessPrompt.value = undefined;
  };
  function run({ token = "", key = "" }: Record<string, string>): void {
    close();
    changeAccess({ token: token.trim(), key: key.trim() });
  }
  const secret = { type: "password", autocomplete: "off", pattern: PRINTABLE } as const;
  return (
    <Dialog title={t.access} onClose={close} submit={{ label: t.tokenSubmit, run }}>
      {(needed || info.value?.needsToken !== false) && (
        <label class="field">
          {t.tokenTitle}
          <input {...secret} name="token" required={needed} defaultValue={needed ? "" : access.value.token} />
          {needed && access.value.token ? <small class="error">{t.tokenWrong}</small> : <small>{t.tokenBody}</small>}
        </label>
      )}
      <label class="field">
        {t.key}
        <input {...secret} name="key" defaultValue={access.value.key} />
        <small>{t.keyHint}</small>
      </label>
      {info.value && <p>{info.value.caller ? t.callerIs(info.value.caller.id) : t.callerIsNobody}</p>}
    </Dialog>
  );
}
