import { type Signal, signal } from "@preact/signals";

// A browser that blocks site data throws on any use of its storage. The page then works without remembering.
type Place = "localStorage" | "sessionStorage";

export function recall(place: Place, key: string): string {
  try {
    return window[place].getItem(`summarizer-node:${key}`) ?? "";
  } catch {
    return "";
  }
}

export function remember(place: Place, key: string, value: string): void {
  try {
    window[place].setItem(`summarizer-node:${key}`, value);
  } catch {}
}

/** A signal that outlasts a reload of this tab. A field that was emptied stays empty. */
export function keptSignal<Value extends object>(key: string, initial: Value): Signal<Value> {
  let kept: [string, unknown][] = [];
  try {
    kept = Object.entries(JSON.parse(recall("sessionStorage", key)));
  } catch {}
  const fields = Object.fromEntries(kept.map(([name, value]) => [name, value ?? undefined]));
  const state = signal<Value>({ ...initial, ...fields });
  state.subscribe((now) => {
    const json = JSON.stringify(now, (_, value) => value ?? null);
    remember("sessionStorage", key, json);
  });
  return state;
}
