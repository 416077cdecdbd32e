// Runs around each test file, and fails one that would change the next file in its process.
import { afterAll, expect, vi } from "vitest";

const env = { ...process.env };

afterAll(() => {
  vi.unstubAllEnvs().unstubAllGlobals();
  const hadFakeTimers = vi.isFakeTimers();
  vi.useRealTimers();
  expect(hadFakeTimers, "fake timers were left on").toBe(false);
  const changed = Object.keys({ ...env, ...process.env }).filter((name) => process.env[name] !== env[name]);
  expect(changed, "environment variables were left changed").toEqual([]);
});
