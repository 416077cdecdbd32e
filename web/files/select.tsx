import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";

interface SelectProps {
  label: ComponentChildren;
  /** Each value, which may be `undefined`, with its text. */
  options: [value: string | undefined, text: string][];
  value: string | undefined;
  invalid?: boolean;
  class?: string;
  children?: ComponentChildren;
  onChange(value: string | undefined): void;
}

/** Options go by their place, since a heading can be any text, and "none" is not "automatic". */
export function Select({ label, options, value, invalid, onChange, children, ...rest }: SelectProps): VNode {
  const id = useId();
  const chosen = options.findIndex(([option]) => option === value);
  return (
    <div class={rest.class ?? "field"}>
      <label for={id}>{label}</label>
      <select
        id={id}
        value={Math.max(0, chosen)}
        aria-invalid={invalid}
        onChange={({ currentTarget }) => onChange(options[currentTarget.selectedIndex]?.[0])}
      >
        {options.map(([, text], index) => (
          <option key={index} value={index}>
            {text}
          </option>
        ))}
      </select>
      {children}
    </div>
  );
}
