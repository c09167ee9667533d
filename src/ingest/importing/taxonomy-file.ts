import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { memo } from '../../common/collections.js';
import { conceptAt, factsAlong, pathOf } from '../../knowledge/definitions/category.js';
import type { ImportPart } from '../../knowledge/definitions/import.js';
import type { Quad, Term } from '../../knowledge/rdf/term.js';
import { owl } from '../../knowledge/rdf/vocabulary.js';

const NUMBERED = /^(\d+) - (.+)$/;

const linesOf = (text: string) =>
  text
    .split(/\r\n|\n|\r/)
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));

/** Lines of `A > B > C`, many of which go on from another. A table with such a column has more in each line. */
export function looksLikeTaxonomy(start: string): boolean {
  const paths = linesOf(start)
    .slice(0, 50)
    .map((line) => pathOf(NUMBERED.exec(line)?.[2] ?? line));
  const tops = new Set(paths.filter(({ length }) => length > 1).map(([top]) => top));
  return (
    tops.size > 0 &&
    (paths[0].length > 1 ||
      paths.every((path) => tops.has(path[0]) || !/[\t;|,]/.test(path[0])) ||
      tops.has(paths[0][0]))
  );
}

/** Lets each concept answer to its own name too, where no other has that. */
export class ShortNames {
  readonly #owners = new Map<string, Set<Term>>();

  add(path: readonly string[], number?: string): void {
    const claim = (name: string, length: number) =>
      memo(this.#owners, name, () => new Set()).add(conceptAt(path.slice(0, length)));
    path.forEach((name, n) => claim(name, n + 1));
    if (number) claim(number, path.length);
  }

  links(): Quad[] {
    return [...this.#owners]
      .filter(([name, concepts]) => concepts.size === 1 && !concepts.has(conceptAt([name])))
      .map(([name, [subject]]) => ({ subject, predicate: owl('sameAs'), object: conceptAt([name]), graph: '' }));
  }
}

/** A concept also answers to the number before its line. */
export async function* readTaxonomy(text: AsyncIterable<string>): AsyncGenerator<ImportPart> {
  const names = new ShortNames();
  for await (const raw of createInterface({ input: Readable.from(text), crlfDelay: Infinity })) {
    for (const line of linesOf(raw)) {
      const [, number, rest = line] = NUMBERED.exec(line) ?? [];
      names.add(pathOf(rest), number);
      yield { type: 'rdf', prefixes: [], quads: factsAlong(pathOf(rest)) };
    }
  }
  yield { type: 'rdf', prefixes: [], quads: names.links() };
}
