import { badInput, quoted } from '../../common/errors.js';

const WORD = String.raw`[\p{L}\p{N}_](?:[\p{L}\p{N}_%]|-(?!>)|\.(?=[\p{L}\p{N}]))*`;
const PATTERNS = {
  space: String.raw`\s+|(?:#|//).*`,
  arrow: '->|=>|→|⇒',
  datatype: String.raw`\^\^`,
  and: String.raw`\^|∧|&`,
  iri: String.raw`<[^<>\s]*>`,
  text: String.raw`"(?:[^"\\\n]|\\.)*"(?:@[a-zA-Z]+(?:-[a-zA-Z\d]+)*)?`,
  variable: String.raw`\?${WORD}`,
  number: String.raw`[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?(?![\p{L}\p{N}_:])`,
  prefixed: `(?:${WORD})?:${WORD}`,
  label: `(?:${WORD})?:`,
  word: `@?${WORD}`,
  sign: '[(),.;]',
};
const TOKEN = new RegExp(
  Object.entries(PATTERNS)
    .map(([kind, pattern]) => `(?<${kind}>${pattern})`)
    .join('|'),
  'uy',
);

export interface Token {
  readonly kind: keyof typeof PATTERNS | 'end';
  readonly text: string;
  readonly place: string;
}

/** Reads SWRL a token at a time. */
export class Tokens {
  readonly #tokens: Token[] = [];
  #position = 0;

  constructor(swrl: string) {
    let place = 'line 1, column 1';
    for (const [n, line] of swrl.split(/\r\n|\n|\r/).entries()) {
      for (let column = 0; ; column = TOKEN.lastIndex) {
        place = `line ${n + 1}, column ${column + 1}`;
        if (column === line.length) break;
        TOKEN.lastIndex = column;
        const [kind, text] =
          Object.entries<string | undefined>(TOKEN.exec(line)?.groups ?? {}).find(([, found]) => found) ?? [];
        if (!text) throw badInput(`${place}: cannot read ${quoted(line.slice(column, column + 20))}`);
        if (kind !== 'space') this.#tokens.push({ kind: kind as Token['kind'], text, place });
      }
    }
    this.#tokens.push({ kind: 'end', text: '', place });
  }

  get next(): Token {
    return this.#tokens[this.#position];
  }

  /** Takes the next token if it is of one of these kinds, or one of these signs. */
  take(...wanted: string[]): Token | undefined {
    const { kind, text } = this.next;
    return wanted.includes(kind === 'sign' ? text : kind) ? this.#tokens[this.#position++] : undefined;
  }

  expect(what: string, ...wanted: string[]): Token {
    const token = this.take(...wanted);
    if (!token)
      throw badInput(
        `${this.next.place}: expected ${what}, and found ${this.next.text ? quoted(this.next.text) : 'the end'}`,
      );
    return token;
  }
}
