import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, it } from "vitest";
import { runCli, runCliProcess, scriptedProvider, startCli } from "../../test/support/cli-process.js";

it.each(["demo", "chat", "compact", "replay", "text", "serve", "threads", "threads export"])(
  "gives an example in the help of %s",
  async (name) => {
    const { code, stdout } = await runCli([...name.split(" "), "--help"]);
    expect(code).toBe(0);
    expect(stdout).toContain(`Example:\n  summarizer-node ${name}`);
  },
);

it.each([
  [["compcat"], /Did you mean compact/],
  [["compact", "--max-tokens", "4k"], /--max-tokens.*whole number/],
  [["compact", "--model", "gpt-4"], /Unknown model "gpt-4"/],
  [["serve", "--port", "99999"], /--port.*0 to 65535/],
  [["demo", "--max-tokens", "90"], /--max-summary-tokens \(200\) must be below --max-tokens \(90\)/],
  [["chat", "--final-prompt", "Summary"], /--final-prompt.*\{summary\}/],
  [["chat", "--model", "extractive"], /--agent-model/],
  [["threads", "list", "--store", "mysql://me:secret@db/x"], /^error: --store \(or SUMMARIZER_STORE\) takes [^@]*$/],
])("exits with 2 and names the flag for %j, before it looks for a model", async (words, message) => {
  expect(await runCli(words)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
});

it("exits with 1 from a replay whose figures come from a stand-in", async () => {
  const { model } = await scriptedProvider(() => 401);
  const input = "User: Is there any news of my parcel?\nBot: It is still on its way to the depot.\n".repeat(20);
  const words = ["replay", "--model", model, "--max-tokens", "300", "--max-summary-tokens", "40"];
  expect(await runCliProcess(words, { input })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Tokens saved, net"),
    stderr: expect.stringContaining("The summary model failed"),
  });
});

it("ends quietly when its reader closes the pipe", async () => {
  const child = startCli(["compact", "--max-tokens", "1000000"]);
  child.stdin.end(JSON.stringify([{ role: "user", content: "word ".repeat(200_000) }]));
  child.stdout.once("data", () => child.stdout.destroy());
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  expect(stderr).not.toMatch(/error|EPIPE/i);
  expect(code).toBe(0);
});
