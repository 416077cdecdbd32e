type Text = (...values: string[]) => string;

/**
 * The cause of each refusal and notice, and what to change in the file. They name no flag, because the page shows them
 * too. web/files/problems-es.ts has them in Spanish.
 */
const TEXTS = {
  tooLarge: (limit) => `the file is over the limit of ${limit} MB. Split it.`,
  zip: () => "the file is a ZIP, gzip, Excel or Word file. Unpack it, or save it as CSV UTF-8 or plain text.",
  office: () => "the file is an Excel, Word or RTF file. Save it as CSV UTF-8 or plain text.",
  pdf: () => "the file is a PDF. Extract its text first, for example with pdftotext.",
  markup: () => "the file is HTML or XML. Export it as JSON, CSV or plain text.",
  binary: () => "a NUL byte, so the file is binary, damaged or UTF-16 with no BOM. Export it as text in UTF-8.",
  unknownEncoding: (label) => `unknown encoding ${label}.`,
  wrongEncoding: (label) => `the file is not valid ${label}. Save it as UTF-8.`,
  empty: () => "the file holds no messages. Check that the export is complete.",
  allSkipped: () => "every speaker is left out, so no message remains.",
  unknownForm: () => 'found no JSON, no header such as "role,text" and no line such as "User: …".',

  badJson: (cause) => `not valid JSON (${cause}). Correct it, or export the file again.`,
  tooDeep: () => "lists are nested too deeply. Give a list of messages.",
  unknownJson: (keys) => `found no messages under ${keys}. Put them in {"messages": […]}.`,
  notMessage: () => 'expected a message, such as {"role": "user", "content": "…"}.',
  notConversation: () => "this is not a conversation like its neighbours. Move it to a file of its own.",
  twoLists: (one, other) => `${one} and ${other} could each hold messages. Put them all in one list.`,
  badSystem: () => "the system prompt is not text. Give a string, or text blocks.",
  badCall: () => 'the tool call is not JSON with a "name". Correct it.',
  longId: () => "the id loses digits as a number. Put it in quotes.",

  noColumn: (column, headings) =>
    `no ${column} column among ${headings}. Each row must be one message, with its speaker and its text.`,
  missingColumn: (name, headings) => `no column ${name} among ${headings}.`,
  twoColumns: (column, headings) => `${headings} could each be the ${column} column.`,
  sameHeading: (heading) => `two columns are named ${heading}. Rename one.`,
  noHeader: () => 'found no header, such as "role,text". Add one.',
  badDelimiter: () => 'the separator must be one character, or "tab".',
  openQuote: () => 'a quote is not closed where its cell ends. Close it, and double each quote inside the cell ("").',
  manyCells: (delimiter) => `the row has too many cells. Put quotes around text that holds ${delimiter}.`,
  fewCells: () =>
    "the row has too few cells. Put quotes around text that spans lines, or delete the row if it is not a message.",
  emptyText: () => "the text column is empty.",
  emptySpeakers: () => "no message has a speaker.",
  noId: () => "the message has no conversation id. Fill it in.",
  roundedId: (id) => `a spreadsheet has rounded the conversation id to ${id}. Export the column as text.`,
  customersApart: (heading) => `the column ${heading} seems to tell the conversations of different customers apart.`,

  unknownSpeaker: (name) => `unknown speaker ${name}.`,
  unknownSpeakers: (count, names) => `${count} unknown speakers: ${names}.`,
  doubtfulLabel: (name) => `${name} could be a speaker or part of a message.`,
  listedLabel: (name) =>
    `${name} could be a speaker or part of a message. Put a blank line above it if it is a speaker, or indent it by two spaces if it is not.`,
  openFence: () => "a code fence here or above is not closed, and hides a speaker. Close it.",
  longTitle: () => "the text above this first speaker is too long for a title. Delete it.",

  noTimeColumn: (name) => `no message has a ${name}.`,
  twoTimes: (one, other) => `${one} and ${other} could each be the message's time, so no times are read.`,
  yearInDoubt: (date) => `${date} could start or end with its year, so no times are read.`,
  dayInDoubt: (date) => `${date} could have the day or the month first, so no times are read.`,
  mixedOrder: (one, other) => `${one} has the month first and ${other} the day, so no times are read.`,
  unreadDate: (text, count) =>
    `${text} cannot be read as a date. Write it like 2026-03-02 10:32. Messages left without a time: ${count}.`,

  mayBeSeveral: (heading) => `read as one conversation, though the column ${heading} could tell several apart.`,
  manyCustomers: (count) => `read as one conversation, though it has ${count} customers.`,
  noSpeaker: (count) => `messages with no speaker are left out (${count}).`,
  internalNotes: (count) => `internal notes are left out (${count}).`,
  appNotices: (count) => `the app's own notices are left out (${count}).`,
  mayBeNotices: (names) => `read as speakers, though they could be the start of the app's own notices: ${names}.`,
  unknownRecords: (count) => `records of an unknown kind are left out (${count}), so messages may be missing.`,
  otherBranches: (count) => `messages that were edited, regenerated or undone are left out (${count}).`,
  otherCalls: (count) => `model calls that are not part of the conversation are left out (${count}).`,
  emptyMessages: (count) => `records with no text and no file are left out (${count}).`,
  unreadText: (count, key) =>
    `text that looks like messages is left out (${count}), first at ${key}. Give each its own speaker.`,
  noReplies: (count) => `some conversations lack replies that the app has (${count}). Export each one by its id.`,
  newestFirst: () => "the times run backwards, so the messages are read from the last to the first.",
  outOfOrder: (count) => `messages are dated before the one above (${count}). Sort them if their order is wrong.`,
  morePages: () => "the file is one page of a longer list, so messages may be missing.",
} satisfies Record<string, Text>;

export type ProblemCode = keyof typeof TEXTS;
export type ProblemTexts = Record<ProblemCode, Text>;
export const PROBLEM_TEXTS: ProblemTexts = TEXTS;
