import { numberOf } from '../rdf/term.js';
import { foaf } from '../rdf/vocabulary.js';
import type { Describer, Trait } from './describer.js';
import type { Interests } from './interests.js';
import type { Aliases } from './aliases.js';
import type { Roles } from './roles.js';
import type { Node } from './tables/dictionary.js';
import type { Tables } from './tables/tables.js';
import type { Things } from './things.js';

/** Reads what users can have in common: their traits, their interests, and their age to the decade. */
export class Attributes {
  /** The route of every interest, however it was stated. */
  readonly interestRoute: Node;

  constructor(
    private readonly tables: Tables,
    private readonly aliases: Aliases,
    private readonly things: Things,
    private readonly roles: Roles,
    private readonly describer: Describer,
    private readonly interests: Interests,
  ) {
    this.interestRoute = tables.terms.intern(foaf('topic_interest'));
  }

  traitsOf(user: Node): Trait[] {
    const statements = new Set(this.interests.statementsBy(user));
    const isAttribute = ({ route, facts: [first] }: Trait) =>
      !statements.has(first) && this.roles.words(route) !== 'type';
    const topics = this.interests
      .of(user)
      .filter(({ weight }) => weight > 0)
      .map(({ topic, weight, fact }) => ({
        route: this.interestRoute,
        value: this.aliases.canonical(topic),
        strength: weight,
        facts: [fact],
      }));
    return [...topics, ...this.describer.traitsOf(user).filter(isAttribute), ...this.#ages(user)];
  }

  #ages(user: Node): Trait[] {
    const { facts, terms } = this.tables;
    return this.things.factsFrom(user).flatMap((row) => {
      const predicate = facts.predicate.get(row);
      const age =
        this.roles.words(predicate) === 'age' && this.roles.givesReasons(predicate)
          ? numberOf(terms.term(facts.object.get(row)))
          : undefined;
      if (age === undefined) return [];
      const decade = 10 * Math.floor(age / 10);
      return [
        {
          route: this.roles.usual(predicate),
          value: terms.intern(`"${decade} to ${decade + 9}"`),
          strength: 1,
          facts: [row],
        },
      ];
    });
  }
}
