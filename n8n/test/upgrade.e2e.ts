import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { startPostgres } from "../../test/support/postgres.js";
import { startN8n } from "./host.js";
import { REPLY, startScriptedOpenAi } from "./scripted-openai.js";
import { publishShop } from "./shop.js";

const RELEASED = "896eca0";
const OPENING = "Hola, mi correo es lucia@example.com. ¿Dónde está mi pedido PED-48213?";
const LATER = "¿Y qué hay de PED-51907 y PED-60342? Los necesito para una travesía por los Pirineos con unos amigos.";

function checkOutReleased() {
  const root = join(import.meta.dirname, "../..");
  const folder = mkdtempSync(join(tmpdir(), "summarizer-released-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  execFileSync("git", ["archive", "--output", join(folder, "source.tar"), RELEASED], { cwd: root });
  execFileSync("tar", ["-xf", "source.tar"], { cwd: folder });
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
  return join(folder, "n8n");
}

it("goes on with the chats that the released node stored, on both storages", async () => {
  const [model, postgres] = [await startScriptedOpenAi(), await startPostgres()];
  onTestFinished(() => Promise.all([model.stop(), postgres.stop()]));
  const n8n = await startN8n(checkOutReleased());
  onTestFinished(() => n8n.stop());

  const credential = async (type, data) => (await n8n.rest("credentials", { name: type, type, data })).id;
  const { hostname: host, port, username: user, password } = new URL(postgres.url);
  const openAi = await credential("openAiApi", { apiKey: "scripted", url: model.url });
  const database = await credential("postgres", { host, port: Number(port), user, password, database: "postgres" });

  async function chatToNextSummary(shop) {
    const before = model.summaries.length;
    for (let turn = 0; model.summaries.length === before; turn++) {
      expect(turn).toBeLessThan(12);
      expect(await shop.say("lucia", LATER)).toBe(REPLY);
    }
  }

  const chats = [];
  for (const storage of [undefined, database]) {
    const shop = await publishShop(n8n, { openAi, postgres: storage });
    await shop.say("lucia", OPENING);
    await chatToNextSummary(shop);
    chats.push({ shop, summary: model.summaries.length, stored: await shop.previousSession("lucia") });
  }

  await n8n.upgrade();
  for (const { shop, summary, stored } of chats) {
    const contents = (messages) => messages.map(({ kwargs }) => kwargs.content);
    expect(contents(await shop.previousSession("lucia"))).toEqual(contents(stored));
    const written = model.summaries.length;
    await chatToNextSummary(shop);
    // The released node's summary is extended, and its messages are not read again.
    expect(JSON.stringify(model.summaries[written])).toContain(`anterior:\\nResumen número ${summary}:`);
    const sent = JSON.stringify(model.agent.at(-1));
    for (const value of ["lucia@example.com", "PED-48213"]) expect(sent).toContain(value);
    // Only today's node writes rows.
    expect(sent).toContain("Looked up earlier");
  }
});
