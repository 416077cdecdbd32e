// Who speaks in an answer, and whether it denies something. A summary tells of other people, and a refusal or a reply
// speaks for itself. These are the few words and endings that mark each in widely used languages.

/** `words` stand alone. `pieces` are endings, or belong to a script that has no spaces. */
function anyOf(words: string, pieces: string): RegExp {
  const either = (list: string): string => list.trim().split(/\s+/).join("|");
  return new RegExp(`(?<![\\p{L}\\p{M}])(?:${either(words)})(?![\\p{L}\\p{M}])|${either(pieces)}`, "iu");
}

/** The Turkish endings for "I cannot", which mark both. */
const TURKISH_CANNOT = "[ae]m[ae]m\\b [ae]m[ıi]yorum";

export const NEGATION = anyOf(
  `no not cannot unable imposs?[ií]\\p{L}+ não non ne pas nicht kein\\p{L}* niet geen inte ikke ei en(?=\\svoi) nie nu nem nemohu nemůžu
   tidak hindi không не нет δεν لا לא नहीं`,
  `n['’]t\\b ${TURKISH_CANNOT} [不无無没沒] ません かねます 없 ไม่`,
);

/** Forms of "can" and "possible". */
export const ABILITY = anyOf(
  `can cannot (?:un)?able (?:im)?p[ou]ss?[ií][bv]\\p{L}+ pueden? podemos pode può peut kann können möglich kan voi moż\\p{L}+
   bisa dapat thể мож\\p{L}+ يمكن\\p{L}* सक\\p{M}*त\\p{M}+`,
  `${TURKISH_CANNOT} [无無]法 不能 できません かねます 수\\s없 สามารถ`,
);

/** Where the pronoun is left out, it is the verb "I can", or an apology, that shows who speaks. */
export const FIRST_PERSON = anyOf(
  `i(?=['’]|\\s(?:am|can|cannot|will|won|do|don|must|apologi[sz]e)\\b) je ich ik jag jeg я saya tôi मैं אני
   puedo podré estoy posso consigo riesco mogę nemohu nemůžu могу можу μπορώ يمكنني أستطيع`,
  `${TURKISH_CANNOT} 我(?![们們]) 抱歉 申し訳 すみません 죄송 ฉัน`,
);

/** The people in a chat, as a summary names them. */
export const THIRD_PERSON = anyOf(
  `users? customers? shopper buyer caller guest shop store agent assistant he she they his her client[eai]?s? usu[aá]ri[oa]s?
   tienda utilisat\\p{L}+ utente kund(?:e|en|in)? (?:be)?nutzer(?:in)? klant gebruiker klient\\p{L}* użytkowni\\p{L}+
   müşteri\\p{L}* kullanıcı\\p{L}* pelanggan pengguna khách кли[её]нт\\p{L}* клієнт\\p{L}* пользовател\\p{L}+
   покупател\\p{L}+ πελάτ\\p{L}+ ग्राहक उपयोगकर्ता`,
  "用[户戶] [客顾顧][户戶客] お客 ユーザー 고객 사용자 ลูกค้า عميل مستخدم לקוח",
);

/** A summary tells of the chat, and not of being summarized. */
export const OF_THE_TASK =
  /summar[iy]|r[ée]sum[aeiéo]|riassu|zusammen(zu|ge)?fass|samen ?(te )?vat|streszcz|总结|總結|摘要|要約|요약/i;

const QUOTED = /["“„«「][^"“”»」\n]*["“”»」]?|(?<!\p{L})['‘].*?['’](?!\p{L})/gu;

export function withoutQuotes(text: string): string {
  return text.replace(QUOTED, "");
}
