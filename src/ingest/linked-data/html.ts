import { Parser } from 'htmlparser2';

export interface HtmlData {
  /** The text of each JSON-LD script. */
  readonly blocks: string[];
  /** The same data elsewhere, as FOAF's `<link rel="meta">` points to it. */
  readonly alternates: { readonly type: string; readonly href: string }[];
  base?: string;
}

export function dataInHtml(html: string): HtmlData {
  const data: HtmlData = { blocks: [], alternates: [] };
  let isInBlock = false;
  new Parser({
    onopentag(name, { type = '', rel = '', href }: Partial<Record<string, string>>) {
      isInBlock = name === 'script' && /^\s*application\/ld\+json\b/i.test(type);
      if (isInBlock) data.blocks.push('');
      if (name === 'base') data.base ??= href;
      if (name === 'link' && href && /\b(meta|alternate)\b/i.test(rel)) data.alternates.push({ type, href });
    },
    ontext(text) {
      if (isInBlock) data.blocks[data.blocks.length - 1] += text;
    },
    onclosetag: () => (isInBlock = false),
  }).end(html);
  return data;
}
