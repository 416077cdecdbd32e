import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { texts } from "../texts/index.js";

interface ChoiceProps<Key extends string> {
  label: string;
  options: Record<Key, string>;
  value: Key;
  onChange(value: NoInfer<Key>): void;
}

/** Tabs made of radio buttons, which bring the arrow keys with them. */
export function Choice<Key extends string>({ label, options, value, onChange }: ChoiceProps<Key>): VNode {
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {(Object.keys(options) as Key[]).map((key) => (
        <label key={key}>
          <input type="radio" name={name} checked={key === value} onChange={() => onChange(key)} />
          {options[key]}
        </label>
      ))}
    </div>
  );
}

interface DialogProps {
  title: string;
  children: ComponentChildren;
  onClose(): void;
  submit?: { label: string; danger?: boolean; run(fields: Record<string, string>): void };
}

export function Dialog({ title, children, onClose, submit }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing, unlike removal, gives the focus back to what opened it.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onCancel={onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          submit?.run(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
        }}
      >
        <h2>{title}</h2>
        {children}
        <footer class="row">
          <button type="button" onClick={onClose}>
            {submit ? texts.value.cancel : texts.value.close}
          </button>
          {submit && (
            <button type="submit" class={submit.danger ? "primary danger" : "primary"}>
              {submit.label}
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

/** An error that scrolls into sight, since on a phone it may stand far from what was pressed. */
export function Alert({ children }: { children: string }): VNode {
  const box = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => void box.current?.scrollIntoView({ block: "nearest" }), [children]);
  return (
    <p ref={box} class="notice" role="alert">
      {children}
    </p>
  );
}
