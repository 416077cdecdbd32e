import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { resolveModel } from "../src/cli/common/models.js";
import { mockUpstream } from "../test/support/mock-upstream.js";
import {
  finished,
  openPage,
  orders,
  pick,
  press,
  sees,
  setAdvanced,
  summarizerOf,
  useBrowser,
} from "../test/support/page.js";

useBrowser();

test.each(["en-GB", "es-ES"])("takes Max Tokens as it is typed, in %s", async (locale) => {
  const { page } = await openPage({}, { locale });
  await setAdvanced(page, {});
  const field = page.getByLabel("Max Tokens");
  for (const typed of ["2.500", "2,500", "12 500", "1.000.000", "4.000", "4000"]) {
    await field.clear();
    await field.pressSequentially(typed);
    expect(await field.inputValue()).toBe(typed);
    await sees(page, ".code", `maxTokens: ${typed.replace(/\D/g, "")},`);
  }
  for (const key of ["Home", "Delete", "3"]) await field.press(key);
  await sees(page, ".code", "maxTokens: 3000,");
  for (const typed of ["2.50", "4k", "1.000,000", "-500", "0.500"]) {
    await field.fill(typed);
    await sees(page, "#maxTokens-note.error", "0");
  }
  await press(page, locale === "es-ES" ? "Restablecer" : "Reset settings");
  expect(await field.inputValue()).toBe("");
  expect(await field.getAttribute("placeholder")).toMatch(/^1,?024 \+ (system prompt|prompt de sistema)$/);
});

test("keeps the settings over a reload, an emptied one too", async () => {
  const { page } = await openPage({ upstream: (await mockUpstream()).url, settings: { timeZone: "Europe/Madrid" } });
  await setAdvanced(page, { "Max Tokens": "2.500", "Time zone": "", "Upstream model": "small" });
  await page.getByLabel("Default Final Prompt").fill("So far: {summary}");
  await sees(page, ".code", "So far");
  const code = await page.innerText(".code pre");
  await page.reload();
  expect(await page.innerText(".code pre")).toBe(code);
  expect(await page.getByLabel("Upstream model").inputValue()).toBe("small");
});

test("gives the sample's budget to the sample alone", async () => {
  const { page } = await openPage();
  await press(page, "Play the sample");
  await finished(page);
  await sees(page, ".meter", "of 4,000 tokens");
  await page.getByLabel("Default Final Prompt").fill("So far: {summary}");
  await press(page, "Replay with these settings");
  await finished(page);
  await sees(page, ".meter", "of 4,000 tokens");
  await pick(page, "chat.json", JSON.stringify(orders(10)));
  await sees(page, ".meter", "of 1,024 tokens");
  expect(await page.innerText(".code pre")).not.toContain("maxTokens");
});

test("puts the system prompt on top of an empty Max Tokens, as the copied code does", async () => {
  const { page } = await openPage({ settings: { maxTokens: 500 } });
  const messages = [{ role: "system", content: "Check the customer's email first.\n".repeat(200) }, ...orders(81)];
  await setAdvanced(page, { "Max Tokens": "" });
  await pick(page, "chat.json", JSON.stringify(messages));
  await finished(page);

  const copied = await summarizerOf(await page.innerText(".code pre"));
  const { budget, sections } = (await copied.prepare(messages)).report;
  expect(budget).toBe(sections.system + 1024);
  await sees(page, ".meter", `of ${budget.toLocaleString("en")} tokens`);
  await page.locator(".cost .link").click();
  await sees(page, "th", "1,024 + system prompt");
});

const SUMMARY = "The customer awaits parcels.";
const ANSWERS = {
  completions: { choices: [{ index: 0, message: { role: "assistant", content: SUMMARY }, finish_reason: "stop" }] },
  messages: {
    type: "message",
    content: [{ type: "text", text: SUMMARY }],
    stop_reason: "end_turn",
    usage: { input_tokens: 1, output_tokens: 1 },
  },
  generateContent: { candidates: [{ content: { role: "model", parts: [{ text: SUMMARY }] }, finishReason: "STOP" }] },
};

test.each(["openai:m", "anthropic:m", "google:m", "ollama:m", "URL/v1#m", "URL/s3cr3t/v1#m", "upstream"])(
  "copies a program that summarizes with %s",
  async (spec) => {
    const { url, received } = await mockUpstream((request, response) =>
      response
        .setHeader("content-type", "application/json")
        .end(JSON.stringify(ANSWERS[request.url.split(/\W/).pop()])),
    );
    const keys = { OPENAI_API_KEY: "k3y", ANTHROPIC_API_KEY: "k3y", GOOGLE_GENERATIVE_AI_API_KEY: "k3y" };
    const bases = {
      OPENAI_BASE_URL: `${url}/v1`,
      ANTHROPIC_BASE_URL: url,
      GOOGLE_GEMINI_BASE_URL: url,
      OLLAMA_HOST: url,
    };
    const isUpstream = spec === "upstream";
    const own = isUpstream
      ? undefined
      : await resolveModel(spec.replace("URL", url), { env: { ...keys, ...bases }, log() {} });
    const { page } = await openPage({
      model: own?.model,
      upstream: isUpstream ? url : undefined,
      settings: { summaryRole: "system" },
    });
    await page.getByLabel("Model", { exact: true }).selectOption("server");
    if (isUpstream) await page.getByLabel("Upstream model").fill("m");
    await sees(page, ".code pre", '("m")');
    const code = await page.innerText(".code pre");
    expect(code).toContain('summaryRole: "system"');
    expect(code).not.toMatch(/k3y|s3cr3t/);
    // Checked before it runs, so that it calls the mock and nothing else.
    expect(code).toContain(spec.includes("s3cr3t") ? "baseURL: process.env.MODEL_BASE_URL" : `baseURL: "${url}/`);

    const install = /npm install \S+/.exec(readFileSync(new URL("../README.md", import.meta.url), "utf8"))?.[0];
    expect(code).toMatch(new RegExp(`npm pack\\n.*${install} @ai-sdk/[a-z-]+@\\d+\\n.*node summarize.mjs\\n`));
    const named = [...code.matchAll(/(\w+)=\.\.\./g)].map(([, name]) => name);
    const env = Object.fromEntries(named.map((name) => [name, name === "MODEL_BASE_URL" ? `${url}/s3cr3t/v1` : "k3y"]));

    const use = `console.log((await summarizer.prepare(${JSON.stringify(orders(81))})).report.summary)`;
    const program = `${code.replace('from "summarizer-node"', 'from "./src/index.ts"')}\n${use}`;
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ["--import=tsx", "--input-type=module", "-e", program],
      {
        cwd: fileURLToPath(new URL("..", import.meta.url)),
        env,
      },
    );
    expect(stdout).toBe(`[ { role: 'user', content: 'Where is my order?' } ]\n${SUMMARY}\n`);
    expect(received[0]?.body.model ?? received[0]?.url).toMatch(/^m$|\/m:/);
  },
);
