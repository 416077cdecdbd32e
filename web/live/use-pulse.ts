import { useEffect, useState } from "preact/hooks";

const EVERY = 5000;

/** A number that goes up every few seconds while the tab is in sight, for requests that follow a live app. */
export function usePulse(): number {
  const [pulse, setPulse] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setPulse((count) => count + 1), EVERY);
    return () => clearInterval(timer);
  }, []);
  return pulse;
}
