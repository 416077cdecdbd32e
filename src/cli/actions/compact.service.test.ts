import { expect, it } from "vitest";
import { runCliProcess } from "../../../test/support/cli-process.js";
import { sportsShop } from "../../tools/samples/index.js";

it("fits a chat into the budget with a summary by a real model", async () => {
  const model = "local:HuggingFaceTB/SmolLM2-135M-Instruct";
  const { code, stderr, lines } = await runCliProcess(
    ["compact", "--json", "--model", model, "--max-tokens", "400", "--max-summary-tokens", "80"],
    {
      input: JSON.stringify(sportsShop("en").slice(1, 16)),
      // The machine's own model cache, and downloads if it is empty.
      env: { HF_HOME: undefined, HF_HUB_OFFLINE: undefined, ...process.env },
    },
  );
  expect(code, stderr).toBe(0);
  const [{ messages, report }] = lines();
  expect(report).toMatchObject({ summarized: true, summarySource: "model" });
  expect(report.tokensAfter).toBeLessThanOrEqual(400);
  expect(JSON.stringify(messages)).toContain("ORD-48213");
});
