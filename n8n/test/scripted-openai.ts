import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface Sent {
  role: string;
  content: string | { text: string }[] | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export const textOf = ({ content }: Sent): string =>
  Array.isArray(content) ? content.map(({ text }) => text).join("") : (content ?? "");

export const REPLY =
  "Gracias por escribirnos. Lo he revisado con calma y todo sigue su curso normal. Si algo cambia te avisaremos " +
  "por correo, y mientras tanto puedes preguntarme lo que necesites sobre tallas, envíos, cambios o devoluciones. " +
  "También puedes pasar por cualquiera de nuestras tiendas, donde te atenderán sin cita y con mucho gusto.";

/**
 * A scripted stand-in for OpenAI's chat completions, on loopback. A request with tools is the agent's, which looks up
 * each order that the user names. Any other is for a summary, which is numbered and holds no exact value.
 */
export async function startScriptedOpenAi() {
  const script = { agent: [] as Sent[][], summaries: [] as Sent[][], refuseSummaries: false };

  function answer(messages: Sent[], agent: boolean) {
    if (!agent)
      return { content: `Resumen número ${script.summaries.push(messages)}: el cliente pregunta por sus compras.` };
    script.agent.push(messages);
    const last = messages.at(-1);
    const orders = last?.role === "user" ? (textOf(last).match(/PED-\d+/g) ?? []) : [];
    const calls = orders.map((numero, index) => ({
      index,
      id: `call_${script.agent.length}_${index}`,
      type: "function",
      function: { name: "consultar_pedido", arguments: JSON.stringify({ numero }) },
    }));
    return calls.length > 0 ? { content: "", tool_calls: calls } : { content: REPLY };
  }

  const server = createServer(async (request, response) => {
    const refuse = (status: number, message: string) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error: { message } }));
    if (request.url !== "/v1/chat/completions") return refuse(404, "Only chat completions are scripted.");
    const { messages, tools, stream, model } = Object(await json(request));
    if (!tools && script.refuseSummaries) return refuse(401, "Incorrect API key provided.");
    const message = { role: "assistant", ...answer(messages, Boolean(tools)) };
    const finish_reason = "tool_calls" in message ? "tool_calls" : "stop";
    const body = (choice: object) =>
      JSON.stringify({ id: crypto.randomUUID(), model, choices: [{ index: 0, ...choice }] });
    response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
    if (!stream) return response.end(body({ message, finish_reason }));
    const events = [body({ delta: message }), body({ delta: {}, finish_reason }), "[DONE]"];
    return response.end(events.map((event) => `data: ${event}\n\n`).join(""));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return Object.assign(script, { url, stop: () => server.close().closeAllConnections() });
}
