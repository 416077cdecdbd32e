import { describe, expect, test } from "vitest";
import { jsonLines, readFile } from "../../../../test/support/read-file.js";

describe("Telegram", () => {
  const sent = { type: "message", date: "2026-03-02T00:30:00", date_unixtime: "1772407800" };
  const chat = {
    id: 9,
    name: "Eva",
    type: "personal_chat",
    messages: [
      { ...sent, type: "service", actor: "Eva", action: "phone_call", text: "" },
      { ...sent, from: "Eva", photo: "photos/1.jpg", text: "Llegó así" },
      { ...sent, from: "Taller", text: ["Vea ", { type: "text_link", text: "esto", href: "https://example.com/a" }] },
      { ...sent, from: null, from_id: "user7", file: "(File not included.)", media_type: "voice_message", text: "" },
    ],
  };
  const roles = { Taller: "assistant", "*": "user" } as const;
  const said = ["user: [photo]\nLlegó así", "assistant: Vea esto (https://example.com/a)", "user: [voice message]"];

  test("reads a chat, with its media, links and local times", () => {
    expect(readFile(chat, { roles })).toMatchObject({
      conversations: [{ id: "9", title: "Eva" }],
      said: [said],
      times: Array(3).fill("2026-03-02T00:30:00+01:00"),
      notices: [expect.stringContaining("notices are left out (1)")],
    });
  });

  test("reads a whole account", () => {
    const account = { chats: { list: [chat, { ...chat, messages: [] }] }, left_chats: { list: [chat] } };
    expect(readFile(account, { roles }).said).toEqual([said, said]);
  });
});

describe("Zendesk", () => {
  const comments = [
    { author_id: 2, body: "Se la cambio", public: true, created_at: "2026-03-04T09:00:00Z" },
    { author_id: 2, body: "Cliente difícil", public: false, created_at: "2026-03-03T09:00:00Z" },
    {
      author_id: 1,
      body: "Rota",
      public: true,
      created_at: "2026-03-02T09:00:00Z",
      attachments: [{ file_name: "a.jpg" }],
    },
  ];
  const users = [
    { id: 1, name: "Eva", role: "end-user" },
    { id: 2, name: "Raúl", role: "admin" },
  ];
  const said = ["user: Rota\n[attachment: a.jpg]", "assistant: Se la cambio"];

  test("takes roles from the users, puts the oldest first, and leaves out internal notes", () => {
    expect(readFile({ comments, users, next_page: "https://example.com/2" })).toMatchObject({
      said: [said],
      times: ["2026-03-02T09:00:00Z", "2026-03-04T09:00:00Z"],
      notices: [expect.stringContaining("one page"), expect.stringContaining('--role "(internal note)=system"')],
    });
    expect(readFile({ comments, users }, { roles: { "internal note": "system" } }).said[0][1]).toBe(
      "system: Cliente difícil",
    );
  });

  test("splits the comment that holds a whole chat", () => {
    const body = "(10:00:00) *** Eva joined ***\n(10:00:01) Eva: Hola\nPedido: 4\n\n(10:00:20) Raúl: Le devuelvo 45 €";
    const chat = { ...comments[0], author_id: -1, via: { channel: "chat_transcript" }, body };
    expect(readFile({ comments: [chat], users })).toMatchObject({
      said: [["user: Hola\nPedido: 4", "assistant: Le devuelvo 45 €"]],
      times: [chat.created_at, chat.created_at],
      notices: [expect.stringContaining("no speaker are left out (1)")],
    });
    expect(() => readFile({ comments: [chat] })).toThrow('2 unknown speakers: "Eva", "Raúl"');
  });

  test("asks for authors that the file does not describe", () => {
    expect(() => readFile({ comments })).toThrow('2 unknown speakers: "1", "2"');
    expect(readFile(comments, { roles: { 1: "user", 2: "assistant" } }).said).toEqual([said]);
  });

  test("reads each ticket of an export", () => {
    const tickets = [31, 32].map((id) => ({ id, subject: "Taza", requester: users[0], assignee_id: 2, comments }));
    expect(readFile(jsonLines(tickets))).toMatchObject({
      conversations: [{ id: "31" }, { id: "32" }],
      said: [said, said],
    });
  });
});

describe("n8n", () => {
  const rows = [
    { id: 12, session_id: "a", message: { type: "tool", content: "sent", tool_call_id: "c" } },
    { id: 11, session_id: "b", message: { type: "human", data: { content: "Adiós" } } },
    {
      id: 10,
      session_id: "a",
      message: { type: "ai", content: "", tool_calls: [{ id: "c", name: "find", args: {} }] },
    },
    { id: 9, session_id: "a", message: { type: "human", content: 'Hola, "tú"' } },
  ].map((row) => ({ ...row, created_at: "2026-03-02 10:32:00.123456+00" }));
  const csv = rows.map(({ id, session_id, message, created_at }) =>
    [id, session_id, `"${JSON.stringify(message).replaceAll('"', '""')}"`, created_at].join(),
  );

  test.each([
    ["JSON", rows],
    ["CSV", ["id,session_id,message,created_at", ...csv].join("\n")],
  ])("reads the table as %s, by session and in the order of its ids", (_name, content) => {
    expect(readFile(content)).toMatchObject({
      conversations: [{ id: "a" }, { id: "b" }],
      said: [['user: Hola, "tú"', "call c find {}", "result c sent"], ["user: Adiós"]],
      times: Array(4).fill("2026-03-02T10:32:00.123456+00:00"),
    });
  });
});

describe("Slack", () => {
  const at = (second, more) => ({ type: "message", ts: `177244752${second}.000100`, ...more });
  const day = [
    at(0, { subtype: "channel_join", user: "U1", text: "<@U1> has joined" }),
    at(1, { user: "U1", user_profile: { real_name: "Eva" }, text: "Vea <https://example.com|esto> &amp; &lt;17&gt;" }),
    at(2, { user: "U1", text: "", files: [{ name: "a.jpg" }] }),
    at(3, {
      subtype: "bot_message",
      bot_id: "B1",
      text: "",
      blocks: [{ type: "section", text: { text: "Sale hoy" } }],
    }),
  ];
  const said = ["user: Vea esto (https://example.com) & <17>", "user: [attachment: a.jpg]", "assistant: Sale hoy"];

  test.each([
    ["a day's export", day],
    ["the API's history, which is newest first", { ok: true, messages: day.toReversed() }],
  ])("reads %s, by a member's name or id", (_name, content) => {
    for (const name of ["Eva", "U1"]) expect(readFile(content, { roles: { [name]: "user" } }).said).toEqual([said]);
  });

  test("says when a thread's replies are not in the file", () => {
    const first = at(1, { user: "U1", text: "a", thread_ts: at(1, {}).ts, reply_count: 1 });
    const reply = at(2, { user: "U1", text: "b", thread_ts: first.ts });
    const roles = { U1: "user" } as const;
    expect(readFile([first], { roles }).notices).toEqual([expect.stringContaining("lack replies")]);
    expect(readFile([first, reply], { roles }).notices).toEqual([]);
  });

  test("keeps a thread apart, unless told not to", () => {
    const content = [...day, at(4, { user: "U2", text: "Otra cosa", thread_ts: "1772447524.000100" })];
    const roles = { "*": "user" } as const;
    expect(readFile(content, { roles }).said).toEqual([said, ["user: Otra cosa"]]);
    expect(readFile(content, { roles, conversationColumn: "" }).said).toEqual([[...said, "user: Otra cosa"]]);
  });
});

test("reads Discord's attachments and embeds, without its notices", () => {
  const eva = { name: "eva7", nickname: "Eva", isBot: false };
  const embeds = [{ title: "Pedido 17", fields: [{ name: "Estado", value: "Enviado" }] }];
  const messages = [
    { type: "GuildMemberJoin", author: eva, content: "Joined the server." },
    { type: "Default", author: eva, content: "", attachments: [{ fileName: "a.jpg" }] },
    { type: "Reply", author: { name: "tienda", isBot: true }, content: "", embeds },
  ];
  expect(readFile({ guild: {}, messages }, { roles: { eva7: "user" } })).toMatchObject({
    said: [["user: [attachment: a.jpg]", "assistant: Pedido 17\nEstado: Enviado"]],
    notices: [expect.stringContaining("notices are left out (1)")],
  });
});

describe("Messenger", () => {
  const roles = { Ferretería: "assistant", Eva: "user" } as const;
  const said = [["user: [attachment: 1.jpg]", "assistant: Salió 👍"]];

  test("reads the newest last, and mends its letters", () => {
    const bytes = (text) => Buffer.from(text).toString("latin1");
    const messages = [
      { sender_name: bytes("Ferretería"), timestamp_ms: 1772447530000, content: bytes("Salió 👍") },
      { sender_name: "Eva", timestamp_ms: 1772447525000, is_unsent: true },
      { sender_name: "Eva", timestamp_ms: 1772447520000, photos: [{ uri: "inbox/eva_1/photos/1.jpg" }] },
    ];
    expect(readFile({ participants: [{ name: "Eva" }], messages }, { roles }).said).toEqual(said);
  });

  test("reads an encrypted chat's export, which needs no mapping", () => {
    const messages = [
      { senderName: "Eva", timestamp: 1772447520000, text: "", media: [{ uri: "./media/1.jpg" }] },
      { senderName: "Ferretería", timestamp: 1772447530000, text: "Salió 👍", media: [] },
    ];
    expect(readFile({ threadName: "Eva", messages }, { roles }).said).toEqual(said);
  });
});
