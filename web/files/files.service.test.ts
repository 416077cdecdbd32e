import { expect, test } from "vitest";
import { finished, openPage, pick, press, sees, useBrowser } from "../../test/support/page.js";

useBrowser();

test("reads a dropped Windows-1252 CSV once its unknown speakers are settled", async () => {
  const { page } = await openPage({}, { refusals: /400/ });
  await page.getByRole("button", { name: "Open a file" }).waitFor();
  const bytes = [...Buffer.from("Rol;Mensaje\r\nMaría;¿Y mi pedido?\r\nPepe;Salió ayer.\r\n", "latin1")];
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(content)], "chat.csv"));
    return transfer;
  }, bytes);
  await page.dispatchEvent("main", "dragover", { dataTransfer });
  await sees(page, ".drop", "Drop the file");
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await sees(page, "dialog", 'Line 2: unknown speaker "María"');
  await press(page, "Read again");
  await page.getByLabel("Who is “Pepe”?").selectOption("Agent");
  await press(page, "Read again");
  await sees(page, ".history .user", "¿Y mi pedido?");
  await sees(page, ".history .assistant", "Salió ayer.");
  await finished(page);
  await press(page, "Replay");
  await finished(page);
  await sees(page, ".heading", "Read as windows-1252.");

  await pick(
    page,
    "chat.txt",
    "Agente: Su pedido.\nCliente: Gracias.\nEntrega: Llega el lunes por la tarde.\nCliente: Vale.",
  );
  await page.getByLabel("Who is “Entrega”?").selectOption("Part of the message");
  await press(page, "Read again");
  await sees(page, ".history .user", "Entrega: Llega el lunes");
  expect(await page.locator(".heading").innerText()).not.toContain("Read as");
});

test("asks for unknown columns and which conversation, and explains a file that it cannot read", async () => {
  const { page } = await openPage({ maxBodyBytes: 5000 }, { refusals: /400|413/ });
  await pick(page, "export.csv", "case,who,said\n7,user,First\n7,bot,Yes\n8,user,Second\n8,bot,No\n");
  await page.getByLabel("Role column").fill("who");
  await page.getByLabel("Text column").fill("said");
  await page.getByLabel("Conversation column").fill("case");
  await press(page, "Read again");
  await page.getByRole("combobox", { name: "Conversation" }).selectOption("8 · 2 messages");
  await press(page, "Replay");
  await sees(page, ".received", "Second");
  await pick(page, "chat.pdf", "%PDF-1.7");
  await sees(page, "[role=alert]", "The file is a PDF");
  await pick(page, "big.txt", "User: hello\n".repeat(1000));
  await sees(page, "[role=alert]", "--max-body-mb");
  await pick(page, "alone.json", '[{"role":"assistant","content":"Hello"}]');
  await sees(page, "[role=status]", "no turn to replay");
});
