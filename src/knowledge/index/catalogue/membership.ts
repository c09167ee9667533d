import { forEach, type Work } from '../../../common/scheduling/pacing.js';
import { plainIdOf } from '../../rdf/ids.js';
import { isLiteral } from '../../rdf/term.js';
import { semrec } from '../../rdf/vocabulary.js';
import type { Aliases } from '../identity/aliases.js';
import type { Resources } from '../identity/resources.js';
import type { Variants } from '../identity/variants.js';
import type { Archive } from '../tables/archive.js';
import type { Node } from '../tables/dictionary.js';
import { NodeSet } from '../tables/node-set.js';
import type { Statements } from '../tables/statements.js';
import type { Interests } from '../taxonomy/interests.js';
import { classAndSubclasses, type ItemClasses } from './item-classes.js';

/** Which things are items that may be offered, and which are users. */
export class Membership {
  readonly items: NodeSet;
  readonly users: NodeSet;
  readonly #removed: Node;
  readonly #userClasses: ReadonlySet<Node>;

  constructor(
    private readonly tables: Statements,
    private readonly aliases: Aliases,
    private readonly resources: Resources,
    private readonly classes: ItemClasses,
    private readonly interests: Interests,
    private readonly variants: Variants,
  ) {
    this.items = new NodeSet(tables.terms.compare);
    this.users = new NodeSet(tables.terms.compare);
    [this.#removed] = tables.vocabulary(semrec('Removed'));
    const userClasses = [semrec('User'), ...tables.settings.get('userClasses')];
    this.#userClasses = new Set(userClasses.flatMap((iri) => [...classAndSubclasses(tables, iri)]));
  }

  *fill(): Work {
    const { tables } = this;
    // A literal has no facts or feedback of its own.
    yield* forEach(
      tables.terms.nodes(),
      (node) => tables.mentions(node) && !isLiteral(tables.terms.term(node)) && this.#refresh(node),
    );
  }

  transfer(archive: Archive): void {
    archive.keepAll(this.items, this.users);
  }

  /** Gives those that joined or left either set. */
  update(nodes: Iterable<Node>): Node[] {
    return [...nodes].filter((node) => this.#refresh(node));
  }

  #refresh(node: Node): boolean {
    const isRepresentative = this.aliases.representative(node) === node;
    const types = isRepresentative ? this.resources.localTypes(node) : [];
    const isItem = isRepresentative && this.#isItem(node, types);
    const isUser = isRepresentative && this.#isUser(node, types);
    const changed = isItem !== this.items.has(node) || isUser !== this.users.has(node);
    this.items.set(node, isItem);
    this.users.set(node, isUser);
    return changed;
  }

  #isItem(node: Node, types: readonly Node[]): boolean {
    const { classes, resources, variants } = this;
    if (variants.all.has(node)) return false;
    if (types.includes(this.#removed)) return classes.hasInstance(node);
    const ofVariants = variants.of(node).flatMap((variant) => resources.localTypes(variant));
    if ([...types, ...ofVariants].some((type) => classes.has(type))) return true;
    return !classes.areSet && resources.namesOfItem(node).some((name) => this.tables.events.byObject.count(name) > 0);
  }

  #isUser(node: Node, types: readonly Node[]): boolean {
    const { events, terms } = this.tables;
    return (
      this.aliases.names(node).some((name) => events.bySubject.count(name) > 0) ||
      types.some((type) => this.#userClasses.has(type)) ||
      (plainIdOf(terms.term(node))?.space === 'user' && this.tables.mentions(node)) ||
      this.interests.statementsBy(node).some((row) => this.tables.facts.isLocal(row))
    );
  }
}
