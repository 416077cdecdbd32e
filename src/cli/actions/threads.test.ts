import { join } from "node:path";
import { expect, it } from "vitest";
import { runCli, scriptedProvider, temporaryFolder } from "../../../test/support/cli-process.js";
import { form } from "../../../test/support/notes.js";
import { folderBytes } from "../../../test/support/stored-text.js";

it("remembers a chat's user, briefs a thread, and deletes a ticket and then the user", async () => {
  const { model, requests } = await scriptedProvider(({ stream }) =>
    stream ? "Vale." : form("- Pedido PED-48213: botas"),
  );
  const folder = temporaryFolder();
  const env = { SUMMARIZER_STORE: join(folder, "threads.db"), SUMMARIZER_MODEL: model };
  const chat = (id, user, input) => runCli(["chat", "-t", id, "--user", user, "--remember-users"], { env, input });
  const threads = (...words: string[]) => runCli(["threads", ...words], { env });

  await chat("1", "nuria-77", "Las botas del pedido PED-48213 me van pequeñas.\n");
  await chat("2", "nuria-77", "Hola\n");
  expect(JSON.stringify(requests.at(-1))).toMatch(/earlier conversations.*PED-48213/);
  expect(await chat("2", "luis", "Hola\n")).toMatchObject({ code: 1, stderr: expect.stringContaining("another user") });

  const [brief] = (await threads("brief", "1", "--focus", "la talla", "--json")).lines();
  expect(brief).toMatchObject({ id: "1", summary: "Nuria reclama unas botas.", warnings: [] });
  expect(JSON.stringify(requests.at(-1))).toContain("la talla");
  const failed = await threads("brief", "1", "--model", (await scriptedProvider(() => 401)).model);
  expect(failed).toMatchObject({ code: 1, stdout: expect.stringContaining("PED-48213") });

  await threads("delete", "1");
  expect(folderBytes(folder)).not.toContain("PED-48213");
  expect((await threads("delete-user", "nuria-77", "--scope", "other", "--json")).lines()).toEqual([{ deleted: 0 }]);
  expect(await threads("delete-user", "nuria-77")).toMatchObject({ code: 0, stdout: "Deleted 1 conversation.\n" });
  expect(folderBytes(folder)).not.toMatch(/nuria|Hola/i);
}, 180_000);
