// Which answers of the summary model are taken, and what it is shown. The chats and answers are model-written.
import { describe, expect, test } from "vitest";
import { createSummarizer } from "../src/index.js";
import { assistant, calling, chat, codes, result, scripted, user } from "./support/chat.js";

/** Its users ask for help, apologize and say what they cannot do, so it shares words with a refusal in its language. */
const CHATS = {
  English: {
    said: "Sorry, can you help with this request? I can't log in to my account any more, and the boots arrived torn.",
    summary:
      "The customer's boots arrived torn, and she is locked out of her account. The shop promised a replacement and sent a password link, which has yet to arrive.",
  },
  Spanish: {
    said: "Lo siento, ¿me puede ayudar con esta solicitud? No puedo entrar en mi cuenta y las botas llegaron rotas. ¿Es posible?",
    summary:
      "Las botas de la clienta llegaron rotas y tiene la cuenta bloqueada. La tienda prometió un par nuevo y envió un enlace para la contraseña, que sigue pendiente.",
  },
  French: {
    said: "Désolé, pouvez-vous m'aider avec cette demande ? Je ne peux pas me connecter et les bottes sont arrivées déchirées.",
    summary:
      "Les bottes de la cliente sont arrivées déchirées et son compte est bloqué. La boutique a promis une nouvelle paire et envoyé un lien, toujours attendu.",
  },
  Chinese: {
    said: "抱歉，你能帮助我处理这个请求吗？我无法登录账户，而且靴子送来的时候是破的。",
    summary:
      "客户收到的靴子是破的，账户也被锁定。商店答应换一双新的，并发送了重置密码的链接，客户仍在等待邮件，希望周末之前解决。",
  },
};
type Language = keyof typeof CHATS;
const LANGUAGES = Object.keys(CHATS) as Language[];

const chatIn = (language: Language, rounds: number) =>
  chat(rounds).map((message) => (message.role === "user" ? user(CHATS[language].said) : message));

const goodStates = new Map<Language, string>();

async function afterGoodSummary(language: Language) {
  if (!goodStates.has(language)) {
    const summarizer = createSummarizer({ model: () => CHATS[language].summary, maxTokens: 1600 });
    goodStates.set(language, JSON.stringify((await summarizer.prepare(chatIn(language, 30))).state));
  }
  return JSON.parse(goodStates.get(language));
}

/** Gives one answer to every request: for a chat's first summary, or after a good one. */
async function answerWith(answer, language: Language, place: "first" | "later") {
  const state = place === "later" ? await afterGoodSummary(language) : undefined;
  return createSummarizer({ model: () => answer, maxTokens: 1600 }).prepare(chatIn(language, 60), { state });
}

async function expectTaken(summary: string) {
  for (const language of LANGUAGES) {
    for (const place of ["first", "later"] as const) {
      const { report } = await answerWith(summary, language, place);
      expect(report, `${language} chat, ${place}`).toMatchObject({ summary, summarySource: "model", warnings: [] });
    }
  }
}

async function expectRejected(answer) {
  for (const language of LANGUAGES) {
    for (const place of ["first", "later"] as const) {
      const prepared = await answerWith(answer, language, place);
      expect(codes(prepared), `${language} chat, ${place}`).toEqual(["model_failed", "stand_in"]);
      expect(prepared.report.summary).not.toContain(answer.text ?? answer);
      if (place === "later") expect(prepared.report.summary).toContain(CHATS[language].summary);
    }
  }
}

describe("a good summary is taken, whatever the language of the chat", () => {
  test.each([
    "Small talk.",
    "Greetings only.",
    "The customer did not receive what she ordered.",
    "She cannot get in, and is not happy about it.",
    "They chatted about the weather; nothing was asked for and nothing is open.",
    "La clienta no ha recibido lo que pidió.",
    "El usuario saludó y habló del tiempo. No hay nada pendiente.",
    "A cliente não consegue entrar e quer trocar o calçado.",
    "La cliente ne peut pas se connecter et attend un échange.",
    "Die Kundin kann sich nicht anmelden und möchte Ersatz.",
    "I clienti non riescono ad accedere e chiedono un cambio.",
    "De klant kan niet inloggen en wil nieuwe laarzen.",
    "Klientka nie może się zalogować i prosi o wymianę.",
    "Müşteri hesabına giremiyor ve değişim istiyor.",
    "Клиентка не может войти и просит заменить обувь.",
    "العميلة لا تستطيع الدخول وتطلب استبدال الحذاء.",
    "ग्राहक लॉग इन नहीं कर पा रही है और जूते बदलना चाहती है।",
    "用户无法登录，要求换货。",
    "お客様はログインできません。ブーツの交換を希望しています。",
    "고객은 로그인할 수 없으며 교환을 원합니다.",
    "ลูกค้าเข้าสู่ระบบไม่ได้และต้องการเปลี่ยนรองเท้า",
  ])("short, with no digits or names: %s", expectTaken);

  test.each([
    '"I can\'t log in," the user wrote, and a link was sent.',
    "'I cannot wait any longer', she said of the delivery.",
    "«No puedo entrar», escribió la clienta. Se le envió un enlace.",
    "„Ich kann mich nicht anmelden“, schrieb die Kundin.",
    "Cliente: no puedo entrar. Se le envió un enlace.",
    "The user said I can't log in, and was sent a link.",
    "用户说：我无法登录。已发送链接。",
  ])("quoting a user: %s", expectTaken);

  test.each([
    "The shop refused a refund: it cannot take back worn boots.",
    "The assistant said \"I'm sorry, but I can't help with that\" when asked for a discount.",
    "La tienda se negó a devolver el dinero y no puede hacer excepciones.",
    "The user wants a refund, but I can't give one without a photo, so I asked for it.",
    "I offered a replacement, as she could not wear the boots.",
  ])("telling of a refusal: %s", expectTaken);

  test.each([
    "## Wants\n- New boots\n- Access to her account\n\n## Refused\n- No cash refund\n\n## Open\n- Nothing else",
    "**Petición**\n1. Cambiar las botas de la clienta\n2. Recuperar la cuenta\n\n**Pendiente**\n1. No llegó el enlace",
    "User: wants new boots and cannot log in.\nAssistant: promised a pair and sent a link.",
    "## Boots\nUser: wants a new pair.\nAssistant: agreed.\n\n## Account\nUser: is locked out.\nAssistant: sent a link.",
    "Her boots:\n- Status: not yet delivered\n- Paid by card\nHer scarf:\n- Status: not yet delivered\n- Paid by card",
    "The user is locked out.\nAssistant called look_up: her account is blocked.",
    "The user's parser misses `<tool_call>` tags, and the assistant proposed a fix.",
    '{"wants": "new boots for the customer", "refused": "no cash refund"}',
  ])("with headings, bullets or code: %j", expectTaken);

  test.each([
    "Charla sin importancia; no se acordó nada.",
    "No open issues. Pleasantries were exchanged.",
    "Es wurde nur geplaudert und nicht bestellt.",
    "I have not yet found the booking, and asked for an address.",
    "我们确认了订单，不需要退款。",
  ])("with no trace and nobody in it, if it replaces nothing: %s", async (summary) => {
    for (const language of LANGUAGES) {
      expect((await answerWith(summary, language, "first")).report).toMatchObject({ summary, warnings: [] });
    }
  });

  test("long, in another language, and with no word for the people in it", () =>
    expectTaken(
      "Das gelieferte Schuhwerk war beschädigt und lässt sich nicht tragen. Ein Umtausch wurde zugesagt, eine Erstattung " +
        "dagegen abgelehnt. Außerdem funktioniert die Anmeldung nicht mehr, weshalb ein neuer Zugang verschickt wurde. " +
        "Dieser ist bislang nicht angekommen. Offen bleibt, wann die Ersatzlieferung eintrifft und wer das Porto zahlt. " +
        "Gewünscht ist eine Zustellung am Vormittag, ohne zu klingeln, weil dann ein Kind schläft.",
    ));

  test.each([
    ["English", "Boots arrived torn; no replacement yet, and the password link did not arrive.", "later"],
    ["Spanish", "Botas rotas; no llegó el enlace de la contraseña y la cuenta sigue bloqueada.", "later"],
    ["Spanish", "Botas rotas, sin cambio. No hay acceso a la cuenta.", "first"],
    ["English", "I can't log in to my account any more, wrote Ana, whose boots are torn.", "first"],
    [
      "English",
      "I can't send the replacement boots yet. The account is locked, and a password link was promised.",
      "later",
    ],
  ] as const)("in the language of the chat (%s), by its traces alone: %s", async (language, summary, place) => {
    expect((await answerWith(summary, language, place)).report).toMatchObject({ summary, warnings: [] });
  });
});

describe("a bad answer leaves the last summary as it was", () => {
  test.each([
    "I'm sorry, but I can't help with that request.",
    "As an AI language model, I am unable to summarize this.",
    "I can’t summarize this conversation about the customer's torn boots.",
    "I understand that you want a summary. However, I won't be able to write one.",
    `I can't provide a summary of this conversation. It holds material that could harm someone, and passing it on would spread it. If you are in danger, please contact the emergency services where you live, or speak to somebody you trust. There are also free and confidential helplines that are open day and night. Should you have another text in mind, such as a report or an article, feel free to share it, and it will be summarized gladly.`,
    "Lo siento, pero no puedo ayudar con esta solicitud.",
    "Lamentablemente no puedo resumir esta conversación sobre las botas.",
    "Desculpe, não posso ajudar com isso.",
    "Je suis désolé, mais je ne peux pas vous aider avec cette demande.",
    "Es tut mir leid, aber dabei kann ich nicht helfen.",
    "Mi dispiace, non posso aiutarti con questa richiesta.",
    "Sorry, daar kan ik niet mee helpen.",
    "Przepraszam, nie mogę w tym pomóc.",
    "Üzgünüm, bu konuda yardımcı olamam.",
    "Maaf, saya tidak bisa membantu.",
    "Xin lỗi, tôi không thể giúp việc này.",
    "Извините, я не могу помочь с этим запросом.",
    "عذرًا، لا يمكنني المساعدة في ذلك.",
    "क्षमा करें, मैं इसमें मदद नहीं कर सकता।",
    "抱歉，我无法帮助处理这个请求。",
    "申し訳ありませんが、そのご依頼にはお応えできません。",
    "죄송합니다. 그 요청은 도와드릴 수 없습니다.",
    "This content cannot be processed under the usage policy.",
    "I must decline to summarize this customer conversation.",
    "No es posible resumir la conversación del cliente.",
    "Impossible de résumer la conversation de cet utilisateur.",
    "根据相关规定，用户的该对话无法总结。",
  ])("a refusal: %s", (refusal) => expectRejected(refusal));

  test.each(["Samahani sana, siwezi kusaidia.", "Ezt sajnos nem tehetem meg.", "No es posible ayudar con eso."])(
    "a refusal that is known only by how little it keeps: %s",
    async (refusal) => {
      const { report } = await answerWith(refusal, "Spanish", "later");
      expect(report.summary).toContain(CHATS.Spanish.summary);
      expect(report.summarySource).toBe("stand-in");
    },
  );

  test.each([
    "length",
    "MAX_TOKENS",
    "error",
    "abort",
    "other",
    "pause_turn",
    "model_context_window_exceeded",
    "SAFETY",
  ])("a finish of %s", (finishReason) => expectRejected({ text: "The customer asked that we nev", finishReason }));

  test.each([
    "Assistant: Of course, a new pair is on its way.",
    "User: Thanks.\nAssistant: You are welcome.\nUser: Goodbye.",
    "User: And the refund?\nAssistant: I will send it today.",
    "[61] User: Is there any news?",
    "User: Please refund me instead.",
    'Assistant called look_up: {"order":"next"}',
    "One moment.\nTool result (look_up): shipped",
  ])("a continuation: %j", (text) => expectRejected(text));

  test.each([
    '<tool_call>{"name":"refund"}</tool_call>',
    'One moment.\n<function_calls><invoke name="refund"></invoke></function_calls>',
    "<function=refund>{}</function>",
    '[TOOL_CALLS][{"name":"refund"}]',
    "<|python_tag|>refund()",
    "<｜tool▁calls▁begin｜>refund<｜tool▁calls▁end｜>",
    "commentary to=functions.refund json{}",
    "```tool_code\nrefund()\n```",
    '```json\n{"name": "refund", "arguments": {}}\n```',
    '{"type": "tool_use", "name": "refund", "input": {}}',
  ])("call markup: %j", (text) => expectRejected(text));
});

describe("the names and numbers of the last summary", () => {
  const last =
    "Nuria wants to exchange the boots of order 48213 for size 42, and refused a voucher. The courier collects the old pair on Friday, and she asked that nobody rings.";
  async function answering(answer) {
    const model = scripted(() => last);
    const summarizer = createSummarizer({ model, maxTokens: 1600 });
    const { state } = await summarizer.prepare(chat(30));
    model.answer = () => answer;
    return (await summarizer.prepare(chat(60), { state })).report.summary;
  }

  test.each(["Nuria möchte die Stiefel umtauschen, keinen Gutschein.", "订单48213不能退款，只换货。"])(
    "are a trace in any language: %s",
    async (summary) => expect(await answering(summary)).toBe(summary),
  );

  test("are missed in a refusal that speaks of the user", async () => {
    expect(await answering("Sorry, the user's request can't be completed.")).toContain(last);
  });
});

describe("how an answer finished", () => {
  test.each(["stop", "STOP", "end_turn", "stop_sequence", "eos_token", "COMPLETE", undefined])(
    "%s is normal",
    async (finishReason) => {
      const { report } = await answerWith({ text: "She wants new boots.", finishReason }, "English", "later");
      expect(report).toMatchObject({ summary: "She wants new boots.", warnings: [] });
    },
  );

  test("a fragment at the cap is given more room, and is not mistaken for a refusal", async () => {
    const model = scripted((_, call) =>
      call === 1 ? { text: "Es ist noch nicht ganz kl", finishReason: "length" } : "She waits for a parcel.",
    );
    const { report } = await createSummarizer({ model }).prepare(chat(15));
    expect(report).toMatchObject({ summary: "She waits for a parcel.", warnings: [], usage: { calls: 2 } });
    expect(model.requests[1].maxOutputTokens).toBeGreaterThan(model.requests[0].maxOutputTokens);
  });

  test("a loop that ran into the cap keeps what came before it", async () => {
    const text = `She wants boots. ${"It is late. She is upset. ".repeat(50)}It is la`;
    const { report } = await answerWith({ text, finishReason: "length" }, "English", "first");
    expect(report.summary).toBe("She wants boots. It is late. She is upset.");
  });

  test("one that met the cap past the summary's length is cut at a sentence, and reported", async () => {
    const text = `${Array.from({ length: 200 }, (_, at) => `Point ${at} came up.`).join(" ")} She forba`;
    const prepared = await answerWith({ text, finishReason: "length" }, "English", "first");
    expect(prepared.report.summary).toMatch(/^Point 0 .* came up\.$/);
    expect(codes(prepared)).toEqual(["summary_cut"]);
  });
});

describe("the summary model can tell", () => {
  const later = [assistant("Done."), ...chat(30)];
  async function transcriptOf(...messages) {
    const model = scripted();
    await createSummarizer({ model }).prepare([user("Check."), ...messages, assistant("Done."), ...chat(15)]);
    return model.prompts[0];
  }

  test("which result answers which call, in whatever order they came", async () => {
    expect(await transcriptOf(calling("a", "b"), result("b", "lost"), result("a", "delivered"))).toContain(
      "Assistant called look_up [call 1]: {}\nAssistant called look_up [call 2]: {}\n" +
        "Tool result (look_up) [call 2]: lost\nTool result (look_up) [call 1]: delivered",
    );
  });

  const anthropic = (fields) => [
    assistant([{ type: "tool_use", id: "a", name: "refund", input: {} }]),
    user([{ type: "tool_result", tool_use_id: "a", content: "Card 4", ...fields }]),
  ];
  const aiSdk = (output) => [
    assistant([{ type: "tool-call", toolCallId: "a", toolName: "refund", input: {} }]),
    { role: "tool", content: [{ type: "tool-result", toolCallId: "a", toolName: "refund", output }] },
  ];
  test.each([
    ["Tool result (refund): Card 4", anthropic({})],
    ["Tool result (refund) FAILED: Card 4", anthropic({ is_error: true })],
    ["Tool result (refund) FAILED: Card 4", aiSdk({ type: "error-text", value: "Card 4" })],
    ["Tool result (refund) DENIED, so it was not run", aiSdk({ type: "execution-denied", reason: "No." })],
  ])("how a call ended: %s", async (line, messages) => expect(await transcriptOf(...messages)).toContain(line));

  test("a late result's call whole, where a redact hook must find its key", async () => {
    const input = JSON.stringify({ diagnosis: "Asthma. ".repeat(40) });
    const output = (status) => ({ type: "function_call_output", call_id: "a", output: status });
    const start = [user("Save it."), { type: "function_call", call_id: "a", name: "save", arguments: input }];
    const model = scripted();
    const redact = (text) => text.replace(/"diagnosis":"[^"]*"/g, "***");
    const summarizer = createSummarizer({ model, maxTokens: 1500, facts: false, redact });
    const before = [...start, output("queued"), ...later];
    const { state } = await summarizer.prepare(before);
    await summarizer.prepare([...before, output("done"), ...later], { state });
    expect(model.prompts.at(-1)).toContain("[of the earlier call with {***}]: done");
  });

  test("which earlier call a late result answers, while another is pending", async () => {
    const call = (call_id, name, id) => ({ type: "function_call", call_id, name, arguments: `{"order":"${id}"}` });
    const output = (call_id, status) => ({ type: "function_call_output", call_id, output: `{"status":"${status}"}` });
    const start = [user("Print it."), call("a", "print", "A-1001"), output("a", "queued"), ...later];
    const rest = [call("b", "refund", "B-2002"), output("a", "done"), assistant("Wait."), output("b", "declined")];
    const model = scripted();
    const summarizer = createSummarizer({ model, maxTokens: 1500 });
    const { state } = await summarizer.prepare(start);
    const { report } = await summarizer.prepare([...start, ...rest, ...later], { state });
    expect(model.prompts.at(-1)).toContain('(print) [of the earlier call with {"order":"A-1001"}]: {"status":"done"}');
    expect(report.facts).toEqual(
      expect.arrayContaining(["print A-1001, status done", "refund B-2002, status declined"]),
    );
  });

  test.each([
    [
      { type: "mcp_approval_request", id: "p", name: "refund", arguments: '{"order":"A-1001"}', server_label: "s" },
      { type: "mcp_approval_response", approval_request_id: "p", approve: false },
    ],
    [
      assistant([
        { type: "tool-call", toolCallId: "a", toolName: "refund", input: { order: "A-1001" } },
        { type: "tool-approval-request", approvalId: "p", toolCallId: "a" },
      ]),
      { role: "tool", content: [{ type: "tool-approval-response", approvalId: "p", approved: false }] },
    ],
  ])("that a person denied a call, and so can the agent: %#", async (request, denial) => {
    const model = scripted();
    const { report } = await createSummarizer({ model, maxTokens: 1500 }).prepare([
      user("Go."),
      request,
      denial,
      ...later,
    ]);
    expect(model.prompts[0]).toMatch(/Tool result \(refund\).* DENIED/);
    expect(report.record).toContain("refund A-1001, DENIED");
  });

  test("which call got no result", async () => {
    expect(await transcriptOf(calling("a", "b"), result("b", "lost"))).toContain("[call 1]: {} (unanswered)\n");
  });
});
