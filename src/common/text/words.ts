import { Parser } from 'htmlparser2';

export interface Word {
  /** As it is written. */
  readonly text: string;
  /** What stands between it and the word before. */
  readonly gap: string;
}

/** What a text is about shows in its beginning. */
const MAX_CHARACTERS = 4000;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:['’.](?=\p{L})[\p{L}\p{M}]+)*/gu;
export const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const INLINE_TAG = /^(a|b|i|u|em|strong|span|small|mark)$/;

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

function withoutHtml(html: string): string {
  let text = '';
  let isCode = false;
  const atTag = (name: string, opens: boolean) => {
    isCode = opens && (name === 'script' || name === 'style');
    if (!INLINE_TAG.test(name)) text += '\n';
  };
  new Parser({
    onopentagname: (name) => atTag(name, true),
    onclosetag: (name) => atTag(name, false),
    ontext: (part) => (text += isCode ? '' : part),
  }).end(html);
  return text;
}

/** The words of a text that may be HTML, without its addresses. */
export function wordsIn(source: string): Word[] {
  const plain = /[<&]/.test(source) ? withoutHtml(source.slice(0, 8 * MAX_CHARACTERS)) : source;
  const text = plain
    .slice(0, MAX_CHARACTERS)
    .replace(/https?:\/\/\S+/g, '\n')
    .normalize();
  const words: Word[] = [];
  let end = 0;
  for (const { 0: run, index } of text.matchAll(WORD)) {
    const gap = text.slice(end, index);
    end = index + run.length;
    // The segmenter is many times slower than the pattern, so it is kept for the scripts that need a dictionary.
    if (!UNSPACED_SCRIPT.test(run)) words.push({ text: run, gap });
    else
      for (const part of segmenter.segment(run)) words.push({ text: part.segment, gap: part.index === 0 ? gap : '' });
  }
  return words;
}
