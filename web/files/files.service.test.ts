import { expect, test } from "vitest";
import { finished, inSight, openPage, orders, pick, press, sees, useBrowser } from "../../test/support/page.js";

useBrowser();

const customers = Array.from({ length: 40 }, (_, index) => `Persona ${index + 1}`);
const helpdesk = [
  "Informe semanal, tienda",
  "",
  "Ref;Nombre;Dicho;Fecha",
  ...customers.flatMap((name, index) => [
    `${700 + index};${name};¿Y el pedido ${9000 + index}?;03/04/2026`,
    `${700 + index};Soporte;Llega mañana, ${name}.;03/04/2026`,
  ]),
].join("\r\n");

test("settles forty customers on one screen, remembers it for each conversation, and opens it again", async () => {
  const { page } = await openPage();
  await pick(page, "semana.csv", helpdesk);
  const dialog = page.getByRole("dialog");
  const choose = (label, option) => dialog.getByLabel(label, { exact: true }).selectOption({ label: option });
  await sees(page, "dialog [role=status]", 'Line 3: no text column among "Ref", "Nombre", "Dicho", "Fecha".');
  await choose("Speaker", "Nombre");
  await choose("Text", "Dicho");
  await sees(page, "dialog [role=status]", "41 speakers still need a role.");
  await press(page, "Replay");
  await dialog.locator(".speaker select:focus").waitFor();

  await choose("Soporte", "Agent");
  await dialog.getByLabel("Everyone else is a customer").check();
  await sees(page, "dialog [role=status]", 'The column "Ref" seems to tell');
  await choose("Conversation id", "Ref");
  await sees(page, "dialog", "could have the day or the month first");
  await choose("Order of dates", "Day/month/year");
  await dialog.getByText("could have the day").waitFor({ state: "detached" });
  await choose("Conversation", "702 · 2 messages");
  expect(await dialog.innerText()).not.toContain("--");
  await press(page, "Replay");
  await sees(page, ".history .user", "pedido 9002");
  await finished(page);

  await page.getByLabel("Conversation", { exact: true }).selectOption({ label: "739 · 2 messages" });
  await sees(page, ".history .assistant", "Llega mañana, Persona 40.");
  expect(await dialog.count()).toBe(0);

  await press(page, "Change how it is read");
  expect(await dialog.getByLabel("Everyone else is a customer").isChecked()).toBe(true);
  await dialog.getByLabel("Find a speaker").fill("sopor");
  await choose("Soporte", "Leave out");
  await press(page, "Replay");
  await page.locator(".history .assistant").waitFor({ state: "detached" });
  await sees(page, ".history .user", "pedido 9039");
});

test("reads a dropped Windows-1252 CSV, and a transcript whose label is part of a message", async () => {
  const { page } = await openPage();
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
  // So few words are taken for Central European, which the screen says and lets one change.
  await sees(page, "dialog", "Read as iso-8859-2.");
  await page.getByLabel("Encoding", { exact: true }).selectOption("windows-1252");
  await page.getByLabel("María").selectOption("Customer");
  await page.getByLabel("Pepe").selectOption("Agent");
  await press(page, "Replay");
  await sees(page, ".history .user", "¿Y mi pedido?");
  await sees(page, ".history .assistant", "Salió ayer.");
  await finished(page);
  await press(page, "Replay");
  await finished(page);
  await sees(page, ".heading", "Read as windows-1252.");

  await pick(page, "chat.txt", "Agente: Su pedido.\nCliente: Gracias.\nEntrega: Llega el lunes.\nCliente: Vale.");
  await page.getByLabel("Entrega").selectOption("Part of the message");
  await press(page, "Replay");
  await sees(page, ".history .user", "Entrega: Llega el lunes");
  expect(await page.locator(".heading").innerText()).not.toContain("Read as");
});

test("explains a file that it cannot read", async () => {
  const { page } = await openPage({ maxBodyBytes: 5000 }, { refusals: /413/ });
  await pick(page, "chat.pdf", "%PDF-1.7");
  await sees(page, "[role=alert]", "chat.pdf: The file is a PDF");
  await pick(page, "big.txt", "User: hello\n".repeat(1000));
  await sees(page, "[role=alert]", "--max-body-mb");
  await pick(page, "alone.json", '[{"role":"assistant","content":"Hello"}]');
  await sees(page, "[role=status]", "no turn to replay");
});

test("refuses and asks in Spanish, and keeps its buttons in view on a phone", async () => {
  const { page } = await openPage({}, { locale: "es-ES", viewport: { width: 360, height: 640 } });
  async function open(name, text) {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Abrir un archivo")]);
    await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  }
  await open("roto.json", '[\n{"role": }]');
  await sees(page, "[role=alert]", "roto.json: Línea 2: el JSON no es válido.");

  const lines = customers.map((name) => `25/3/26, 9:10 - ${name} <b>🌻</b>: Hola`);
  await open("grupo.txt", ["25/3/26, 9:00 - Creaste el grupo", ...lines, "25/3/26, 9:30 - Tienda: Buenas"].join("\n"));
  await sees(page, "dialog", "Línea 1: se omiten los avisos de la propia aplicación (1).");
  await sees(page, "dialog .speaker", "Persona 1 <b>🌻</b>");
  const box = await page.getByRole("dialog").getByRole("button", { name: "Reproducir" }).boundingBox();
  expect(box.y + box.height).toBeLessThan(640);
  expect(box.x + box.width).toBeLessThan(360);
  const others = await page.getByLabel("Todos los demás son clientes").boundingBox();
  expect(others.y).toBeLessThan((await page.locator("dialog .speakers").boundingBox()).y);
  await page.getByLabel("Todos los demás son clientes").check();
  await sees(page, "dialog [role=status]", "Aún nadie es el agente.");
  await page.getByLabel("Tienda").selectOption("Agente");
  await press(page, "Reproducir");
  await sees(page, ".heading", "Exportación de WhatsApp.");
});

test("plays the next file after one whose system prompt was over the budget", async () => {
  // Only a budget that is given covers the system prompt.
  const { page } = await openPage({ settings: { maxTokens: 1024 } });
  await pick(page, "long.json", JSON.stringify({ system: "Be brief and kind. ".repeat(600), messages: orders(4) }));
  await sees(page, "aside", "The system prompt leaves no room");
  await pick(page, "short.json", JSON.stringify(orders(4)));
  await sees(page, "h1", "short.json");
  await finished(page);
  expect(await page.locator("[aria-invalid=true], [role=alert]").count()).toBe(0);
});

const tickets = "ticket,speaker,text\n1,Ana,Boots?\n1,Luis,Monday.\n2,Ana,Gloves?\n2,Luis,Friday.";

test("keeps a file and its roles through a failed request and a wrong setting, and shows the ticket that is picked", async () => {
  const { page } = await openPage({}, { refusals: /ERR_/, viewport: { width: 1200, height: 400 } });
  await page.getByLabel("Default Final Prompt").fill("So far:");
  await pick(page, "tickets.csv", tickets);
  await page.getByLabel("Ana", { exact: true }).selectOption({ label: "Customer" });
  await page.locator(".file-screen[aria-busy=false]").waitFor();
  await page.route("**/page/file", (route) => route.abort(), { times: 1 });
  await page.getByLabel("Luis", { exact: true }).selectOption({ label: "Agent" });
  await sees(page, "dialog [role=alert]", "The server does not answer");
  await inSight(page, "dialog [role=alert]");
  await press(page, "Replay");
  await sees(page, "main [role=status]", "Not replayed yet.");
  await page.getByLabel("Default Final Prompt").fill("So far: {summary}");
  await press(page, "Replay");
  await sees(page, ".history .assistant", "Monday.");

  await page.getByLabel("Default Final Prompt").fill("So far:");
  await press(page, "Replay with these settings");
  await sees(page, ".history .assistant", "Monday.");
  await page.getByLabel("Conversation", { exact: true }).selectOption({ label: "2 · 2 messages" });
  await sees(page, "h1", "tickets.csv · 2");
  expect(await page.innerText(".history")).not.toContain("Monday.");
  await press(page, "Reset settings");
  await press(page, "Replay");
  await sees(page, ".history .assistant", "Friday.");
});
