import { distance } from 'fastest-levenshtein';
import { addTo } from '../../../common/collections.js';
import { quoted, SemrecError } from '../../../common/errors.js';
import { didYouMean } from '../../../common/suggestions.js';
import type { ScenarioArguments } from '../../definitions/arguments/requests.js';
import { testsIn } from '../../definitions/constraint.js';
import { argumentsIn } from '../../definitions/scenario.js';
import { isCatalogueFact, isProfileFact } from '../../naming/disclosure.js';
import { foldedName, localName, plainIdOf } from '../../rdf/ids.js';
import type { Term } from '../../rdf/term.js';
import { spellingsOf, usualSpelling } from '../../rdf/vocabulary.js';
import { isStructural, type Roles } from '../features/roles.js';
import { isPublished } from '../privacy/publication.js';
import { EVERYTHING, type Scope } from '../privacy/scope.js';
import { NONE, type Node } from '../tables/dictionary.js';
import type { Statements } from '../tables/statements.js';
import type { Ids } from './ids.js';
import type { Resources } from './resources.js';

const lettersOf = (name: string) => [...name].sort().join('');

/** One letter off, two swapped, or two off in a long name. But "max price" and "size 2" are names of their own. */
function isSlip(typed: string, name: string): boolean {
  const off = distance(typed, name);
  return (
    !/\d$|^m(in|ax)/.test(typed) &&
    (off < 2 || (off === 2 && (typed.length > 8 || lettersOf(typed) === lettersOf(name))))
  );
}

/** Finds properties by id. A plain name finds its property in any letter case, and a column's name what it was mapped to. */
export class PropertyNames {
  readonly #plain = new Map<string, Node[]>();
  #filed = 0;

  constructor(
    private readonly tables: Statements,
    private readonly ids: Ids,
  ) {}

  /** Every spelling that has been used. */
  nodesOf(id: string): Node[] {
    const { terms, facts, settings } = this.tables;
    for (; this.#filed < facts.predicates.length; this.#filed++) {
      const plain = plainIdOf(terms.term(facts.predicates[this.#filed]));
      if (plain?.space === 'property') addTo(this.#plain, foldedName(plain.id), facts.predicates[this.#filed]);
    }
    const iri = this.ids.term(id, 'property');
    const name = foldedName(plainIdOf(iri)?.id ?? '');
    const iris = [iri, ...(settings.section('column').get(name)?.split(' ') ?? [])].flatMap(spellingsOf);
    return [...new Set([...iris.map((one) => terms.find(one)), ...(this.#plain.get(name) ?? [])])].filter(Boolean);
  }

  /** The one to write to: the spelling in use, if any. */
  termOf(id: string): Term {
    const iri = this.ids.term(id, 'property');
    const inUse = this.nodesOf(id)
      .filter((node) => this.tables.facts.uses.get(node) > 0)
      .map((node) => this.tables.terms.term(node));
    return plainIdOf(iri) && !inUse.includes(iri) ? (inUse.sort().at(0) ?? iri) : iri;
  }

  /** What a column, a rule or a scenario names is known even while nothing has it. */
  isKnown(id: string, scope = EVERYTHING): boolean {
    const { facts, settings } = this.tables;
    const used = this.nodesOf(id).filter((node) => facts.uses.get(node) > 0);
    if (scope === EVERYTHING) return used.length > 0 || this.#isDeclared(id);
    if (!used.every((node) => scope.reads(NONE, node))) return false;
    return used.some((node) => scope.sees(node)) || (isPublished(settings, this.termOf(id)) && this.#isDeclared(id));
  }

  /** A property that nothing has is more likely a slip than meant. One that is closed to the caller is answered alike. */
  known(id: string, scope = EVERYTHING): Node[] {
    if (!this.isKnown(id, scope)) throw this.#unknown(id, this.#inUse(scope));
    return this.nodesOf(id);
  }

  /** Pages ask any catalogue for the usual properties, so that it lacks one of them is no slip. */
  checkRead(id: string, scope: Scope): void {
    const iri = usualSpelling(this.ids.term(id, 'property'));
    if (!isCatalogueFact(iri) && !isStructural(iri) && !isProfileFact(iri)) this.checkSpelling(id, scope);
  }

  /** Lets a property that nothing has yet pass, unless it is a near miss of another. */
  checkSpelling(id: string, scope = EVERYTHING): void {
    const { facts, terms } = this.tables;
    if (this.nodesOf(id).some((node) => facts.uses.get(node) > 0 && scope.sees(node))) return;
    const name = foldedName(localName(this.ids.term(id, 'property')));
    const isNear = (node: Node) => isSlip(name, foldedName(localName(terms.term(node))));
    const meant = this.#inUse(scope, isNear);
    if (meant.length > 0 && !this.isKnown(id, scope)) throw this.#unknown(id, meant);
  }

  #inUse(scope: Scope, isWanted: (node: Node) => boolean = () => true): Node[] {
    const { facts, settings, terms } = this.tables;
    return facts.predicates.filter(
      (node) =>
        facts.uses.get(node) > 0 &&
        isWanted(node) &&
        scope.sees(node) &&
        settings.roleOf(usualSpelling(terms.term(node))) !== 'PRIVATE',
    );
  }

  #unknown(id: string, others: readonly Node[]): SemrecError {
    const choices = others.map((node) => this.ids.idOf(node, 'property'));
    const nameOf = (choice: string) => foldedName(localName(this.ids.term(choice, 'property')));
    return new SemrecError(
      'NOT_FOUND',
      `nothing has the property ${quoted(id)}.${didYouMean(nameOf(id), choices, nameOf)}`,
    );
  }

  #isDeclared(id: string): boolean {
    const { settings } = this.tables;
    const namedBy = ({ where, prefer = [], distinctBy = [] }: ScenarioArguments) => [
      ...[where ?? {}, ...prefer.map((preference) => preference.where)]
        .flatMap(testsIn)
        .flatMap(({ property = [] }) => property),
      ...distinctBy,
    ];
    return (
      settings.section('column').has(foldedName(id)) ||
      settings.scenarios.flatMap(argumentsIn).flatMap(namedBy).includes(id) ||
      settings.domains.some(({ features = [] }) => features.some(({ property }) => property === this.termOf(id))) ||
      [...settings.section('rules').values()].some((swrl) =>
        swrl.split(/[\s^∧>→,)]+/).some((word) => word.startsWith(`${id}(`)),
      )
    );
  }
}

export function propertyName(
  { resources, roles }: { resources: Resources; roles: Roles },
  predicate: Node,
  language?: string,
): string {
  // `inLanguage` is a language, but a column "in stock" is no stock.
  return (
    resources.statedLabel(predicate, language) ?? roles.words(predicate).replace(/^has |^in (?=language$|series$)/, '')
  );
}

/** The properties in use whose names pass a test, in a fixed order. */
export const predicatesNamed = (
  { facts, terms, roles }: Statements & { roles: Roles },
  names: (words: string) => boolean,
): Node[] =>
  facts.predicates.filter((node) => facts.uses.get(node) > 0 && names(roles.words(node))).sort(terms.compare);
