import { describe, expect, test } from "vitest";
import { readFile } from "../../../../test/support/read-file.js";

describe("Intercom", () => {
  const part = (part_type, type, body, more = {}) => ({ part_type, body, author: { type, id: type }, ...more });
  const parts = [
    part("assignment", "admin", null),
    part("note_and_reopen", "admin", "<p>Hasta 80 €</p>"),
    part("comment", "lead", null, { attachments: [{ type: "upload", name: "a.jpg" }] }),
    part("close", "bot", '<p>Vea <a href="https://example.com/a">esto</a></p>'),
  ];
  const source = { body: "<p>Lleg&oacute; roto<br>Pedido &lt;17&gt;</p>", author: { type: "user", id: "7" } };
  const conversation = { type: "conversation", id: "1", created_at: 1772447520, source };

  test("reads the first message and the parts as text, without notes and events", () => {
    expect(readFile({ ...conversation, conversation_parts: { conversation_parts: parts } })).toMatchObject({
      conversations: [{ id: "1" }],
      said: [
        ["user: Llegó roto\nPedido <17>", "user: [attachment: a.jpg]", "assistant: Vea esto (https://example.com/a)"],
      ],
      notices: [expect.stringContaining("no text and no file"), expect.stringContaining("internal notes")],
    });
  });

  test("says that a list has no replies", () => {
    const list = { type: "conversation.list", conversations: [conversation, { ...conversation, id: "2" }] };
    expect(readFile(list).notices).toEqual([expect.stringContaining("lack replies that the app has (2)")]);
  });
});

describe("Freshdesk", () => {
  const reply = (body_text, more) => ({
    body: `<div>${body_text}</div>`,
    body_text,
    ticket_id: 4,
    user_id: 9,
    ...more,
  });
  const conversations = [
    reply("Hasta 80 €", { incoming: false, private: true }),
    reply("Sale hoy", { incoming: false }),
  ];

  test("opens a ticket with its description", () => {
    const ticket = { id: 4, subject: "Taza", requester_id: 7, description_text: "Rota", conversations };
    for (const content of [ticket, [ticket]])
      expect(readFile(content)).toMatchObject({
        conversations: [{ id: "4", title: "Taza" }],
        said: [["user: Rota", "assistant: Sale hoy"]],
      });
  });

  test("keeps a note private, and the text plain, when a column is named", () => {
    const options = { roleColumn: "incoming", roles: { false: "assistant" } } as const;
    expect(readFile(conversations, options).said).toEqual([["assistant: Sale hoy"]]);
  });
});
