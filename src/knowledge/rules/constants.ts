import { memo } from '../../common/collections.js';
import { pathOf } from '../definitions/category.js';
import type { Node } from '../index/tables/dictionary.js';
import { foldedName, localName, plainIdOf, plainIri } from '../rdf/ids.js';
import { isLiteral, textOf, type Term } from '../rdf/term.js';
import { semrec, spellingsOf, usualSpelling } from '../rdf/vocabulary.js';
import { areEqual } from './built-ins.js';
import type { Argument } from './call.js';
import type { World } from './world.js';

export type Constant = Exclude<Argument, { variable: string }>;

const nameOf = (term: Term) => foldedName(isLiteral(term) ? textOf(term) : localName(term));

/** A table's category goes by its whole path, and by its label. */
function namesOfCategory(term: Term): string[] {
  const plain = plainIdOf(term);
  return plain?.space === 'resource' ? [plain.id, ...pathOf(plain.id).slice(-1)] : [];
}

/** What the constants of rules match, and what they stand for in a conclusion. */
export class Constants {
  readonly #verdicts = new Map<Constant, Map<Node, boolean>>();
  readonly #nodes = new Map<Constant, { readonly predicateCount: number; readonly nodes: Node[] }>();

  constructor(private readonly world: World) {}

  fits(constant: Constant, node: Node): boolean {
    return memo(
      memo(this.#verdicts, constant, () => new Map<Node, boolean>()),
      node,
      () => {
        const term = this.world.terms.term(node);
        if ('name' in constant) {
          const names = [nameOf(term), ...namesOfCategory(term).map(foldedName)];
          return names.includes(foldedName(constant.name)) || (term === semrec('User') && constant.name === 'Person');
        }
        if (isLiteral(constant.term) && namesOfCategory(term).includes(textOf(constant.term))) return true;
        const plain = plainIdOf(constant.term);
        if (plain?.space === 'property')
          return plainIdOf(term)?.space === 'property' && nameOf(term) === foldedName(plain.id);
        return areEqual(usualSpelling(constant.term), usualSpelling(term));
      },
    );
  }

  /** Every predicate that fits. */
  predicates(constant: Constant): readonly Node[] {
    const lists = this.world.predicates;
    const predicateCount = lists[0].length + lists[1].length;
    const known = this.#nodes.get(constant);
    if (known?.predicateCount === predicateCount) return known.nodes;
    const nodes = [...new Set(lists.flat())].filter((node) => this.fits(constant, node));
    this.#nodes.set(constant, { predicateCount, nodes });
    return nodes;
  }

  /** The one node that fits as a subject or an object. Undefined where several may. */
  soleNode(constant: Constant): Node | undefined {
    const isExact = 'term' in constant && !isLiteral(constant.term) && spellingsOf(constant.term).length === 1;
    return isExact ? this.world.terms.find(constant.term) : undefined;
  }
}

/** In a conclusion, a bare name is a plain id. */
export const termFor = (constant: Constant, space: 'property' | 'resource'): Term =>
  'term' in constant ? constant.term : plainIri(space, constant.name);
