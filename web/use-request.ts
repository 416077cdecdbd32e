import { useEffect, useRef, useState } from "preact/hooks";
import type { PageFailure } from "../src/server/page/protocol.js";
import { access, failureOf } from "./api.js";

interface Answer<Value> {
  value?: Value;
  error?: PageFailure;
  /** After a failure, the value that came before it. */
  last?: Value | undefined;
}

/** Loads again when an input or the credentials change. The last answer stays until a later one comes. */
export function useRequest<Value>(load: () => Promise<Value>, inputs: unknown[]): Answer<Value> {
  const [state, setState] = useState<Answer<Value>>({});
  const counts = useRef({ asked: 0, answered: 0 }).current;
  useEffect(() => {
    const number = ++counts.asked;
    // An answer that is slower than the next request still counts, or a slow server would never be heard.
    function settle(next: (before: Answer<Value>) => Answer<Value>): void {
      if (number < counts.answered) return;
      counts.answered = number;
      setState(next);
    }
    load().then(
      (value) => settle(() => ({ value })),
      (thrown: unknown) => settle(({ value, last }) => ({ error: failureOf(thrown), last: value ?? last })),
    );
  }, [...inputs, access.value]);
  return state;
}
