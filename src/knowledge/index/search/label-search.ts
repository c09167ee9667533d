import { forEach, type Work } from '../../../common/scheduling/pacing.js';
import { isBlank, isLiteral, textOf } from '../../rdf/term.js';
import type { Effect } from '../derived.js';
import type { Aliases } from '../identity/aliases.js';
import { readableName, type Resources } from '../identity/resources.js';
import type { Variants } from '../identity/variants.js';
import type { Archive } from '../tables/archive.js';
import { IntColumn } from '../tables/column.js';
import type { Node } from '../tables/dictionary.js';
import type { Statements } from '../tables/statements.js';
import { TextColumn } from '../tables/text-column.js';

export interface Match {
  readonly node: Node;
  /** The lowest comes first. Here it is 0 for a whole label, 1 for its start, 2 for the start of a word in it, 3 for anywhere. */
  readonly rank: number;
}

/** Without case, accents or punctuation. */
export const folded = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{S}]+/gu, ' ')
    .trim();

/** Folded: its labels in every language, and its id where that is plain or all that it has. */
export function searchedNamesOf({ terms }: Statements, resources: Resources, node: Node): string[] {
  const iri = terms.term(node);
  const labels = resources.values(node, resources.labelProperties).map((label) => textOf(terms.term(label)));
  return (labels.length === 0 || iri.startsWith('urn:semrec:') ? [...labels, readableName(iri)] : labels).map(folded);
}

/** 64 bits, one for each pair of letters within a word. A text that lacks one of a search's bits need not be read. */
function signatureOf(text: string): [low: number, high: number] {
  const halves: [number, number] = [0, 0];
  for (let n = 1; n < text.length; n++) {
    const first = text.charCodeAt(n - 1);
    const second = text.charCodeAt(n);
    const bit = Math.imul(first * 257 + second, 0x9e3779b1) >>> 26;
    if (first > 32 && second > 32) halves[bit >> 5] |= 1 << bit;
  }
  return halves;
}

/** Finds things by any of their labels in any language, or by their name where they have no label. */
export class LabelSearch {
  /** By node. Each label between line breaks, so that one `includes` tests for a label's start or end. */
  readonly #texts = new TextColumn();
  /** By node: the signature of its text, in two halves. */
  readonly #low = new IntColumn();
  readonly #high = new IntColumn();

  constructor(
    private readonly tables: Statements,
    private readonly aliases: Aliases,
    private readonly resources: Resources,
    private readonly variants: Variants,
  ) {}

  *fill(): Work<this> {
    yield* forEach(this.tables.terms.nodes(), (node) => this.#refresh(node));
    return this;
  }

  transfer(archive: Archive): void {
    archive.keepAll(this.#texts, this.#low, this.#high);
  }

  update(nodes: Iterable<Node>): Effect {
    for (const node of nodes) this.#refresh(node);
    return 'changed';
  }

  #refresh(node: Node): void {
    const text = this.#textOf(node);
    if (text === this.#texts.get(node)) return;
    const [low, high] = signatureOf(text);
    this.#texts.set(node, text);
    this.#low.set(node, low);
    this.#high.set(node, high);
  }

  /** Every word of the search must occur. In no order. */
  find(search: string, admits: (node: Node) => boolean): Match[] {
    const phrase = folded(search);
    if (phrase === '' && search.trim() !== '') return [];
    const words = [...new Set(phrase.split(' '))];
    const patterns = [`\n${phrase}\n`, `\n${phrase}`, ` ${phrase}`, ''];
    const [low, high] = signatureOf(phrase);
    const matches: Match[] = [];
    const hasWords = (text: string) => {
      for (const word of words) {
        if (!text.includes(word)) return false;
      }
      return true;
    };
    for (let node = 1; node < this.#texts.extent; node++) {
      if ((this.#low.get(node) & low) !== low || (this.#high.get(node) & high) !== high) continue;
      const text = this.#texts.get(node);
      if (!text || !hasWords(text) || !admits(node)) continue;
      let rank = 0;
      while (!text.includes(patterns[rank])) rank++;
      matches.push({ node, rank });
    }
    return matches;
  }

  #textOf(node: Node): string {
    const { terms } = this.tables;
    const iri = terms.term(node);
    if (isLiteral(iri) || isBlank(iri) || this.aliases.representative(node) !== node || !this.tables.mentions(node))
      return '';
    if (this.variants.all.has(node)) return '';
    return ['', ...searchedNamesOf(this.tables, this.resources, node), ''].join('\n');
  }
}
