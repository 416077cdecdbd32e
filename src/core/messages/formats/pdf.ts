/**
 * Claude reads a page as its text and a picture of it, and is the dearest provider. Anthropic's "PDF support" page gives
 * 1,500 to 3,000 tokens for the text of a page, and about 7,000 for three pages with their pictures.
 */
const PAGE_TOKENS = 3000;

/** For a file that shows no page at all. */
const PAGE_BYTES = 20_000;

/** A stream that draws a page states only its length and filter. Fonts, images and indexes say what they are. */
const drawingStream =
  /<<\s*(?:\/Length\s+\d+(?:\s+\d+\s+R)?\s*|\/Filter[\s[]*(?:\/\w+Decode\s*){1,3}(?:\]\s*)?){1,2}>>\s*stream/g;

function pagesOf(pdf: string): number {
  const listed = pdf.match(/\/Type\s*\/Page\b/g)?.length ?? 0;
  if (listed > 0 && (/\/Type\s*\/Pages\b/.test(pdf) || !pdf.includes("/ObjStm"))) return listed;
  // The list of pages is compressed. A file made for the web gives their number first, and streams are never hidden.
  const stated = /\/Linearized\b[^>]*\/N\s+(\d{1,5})\b/.exec(pdf.slice(0, 1024))?.[1];
  const pages = Math.max(listed, Number(stated ?? pdf.match(drawingStream)?.length ?? 0));
  return pages || Math.ceil(pdf.length / PAGE_BYTES);
}

/** An estimate on the high side. `pdf` has one character for each byte. */
export function pdfTokens(pdf: string): number {
  return pagesOf(pdf) * PAGE_TOKENS;
}
