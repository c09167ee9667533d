import { Parser } from 'htmlparser2';
import { addTo } from '../../common/collections.js';
import { ParseError } from '../../knowledge/rdf/parsing/document.js';
import { tableOfRecords, type NestedRecord } from './records.js';
import type { Table } from './table.js';
import type { TextFile } from './text-file.js';

interface Element {
  text: string;
  readonly children: Map<string, unknown[]>;
}

const fieldsOf = ({ children }: Element) =>
  Object.fromEntries(Array.from(children, ([name, all]) => [name, all.length > 1 ? all : all[0]]));

/** Each `item` of RSS or `entry` of Atom. Its elements keep their prefixes, as in `g:price`. */
async function* entriesOf(pieces: AsyncIterable<string>): AsyncGenerator<NestedRecord[]> {
  const records: NestedRecord[] = [];
  /** The entry that is being read, and the elements that are open in it. */
  const open: Element[] = [];
  let count = 0;
  let isWhole = false;
  const parser = new Parser(
    {
      onopentag(name, { href = '' }) {
        if (open.length > 0 || name === 'item' || name === 'entry') open.push({ text: href, children: new Map() });
      },
      ontext(text) {
        if (open.length > 0) open[open.length - 1].text += text;
      },
      onclosetag(name, isImplied) {
        isWhole = !isImplied && (name === 'rss' || name === 'feed');
        const element = open.pop();
        const parent = open.at(-1);
        if (!element) return;
        if (parent) addTo(parent.children, name, element.children.size > 0 ? fieldsOf(element) : element.text);
        else records.push({ value: fieldsOf(element), line: ++count });
      },
    },
    { xmlMode: true },
  );
  for await (const piece of pieces) {
    parser.write(piece);
    yield records.splice(0);
  }
  parser.end();
  if (!isWhole) throw new ParseError('the feed is cut short: its first element is never closed');
}

export const openFeed = (file: TextFile): Promise<Table | undefined> =>
  tableOfRecords((isLast) => entriesOf(file.pieces(isLast)));
