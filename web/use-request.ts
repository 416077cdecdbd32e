import { useEffect, useState } from "preact/hooks";
import { access, failureOf } from "./api.js";

/** Loads again when an input or the credentials change. The last answer stays until the next one comes. */
export function useRequest<Value>(load: () => Promise<Value>, inputs: unknown[]): { value?: Value; error?: string } {
  const [state, setState] = useState<{ value?: Value; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setState({ value }),
      (error: unknown) => wanted && setState({ error: failureOf(error).message }),
    );
    return () => {
      wanted = false;
    };
  }, [...inputs, access.value]);
  return state;
}
