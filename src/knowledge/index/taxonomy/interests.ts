import { addTo, reachable } from '../../../common/collections.js';
import { isLiteral, numberOf } from '../../rdf/term.js';
import { foaf, wi, wo } from '../../rdf/vocabulary.js';
import type { Aliases } from '../identity/aliases.js';
import type { Resources } from '../identity/resources.js';
import { NONE, type Node } from '../tables/dictionary.js';
import type { Row } from '../tables/row-index.js';
import type { Statements } from '../tables/statements.js';

export interface Interest {
  readonly topic: Node;
  /** From -1 (dislike) to 1. */
  readonly weight: number;
  readonly context?: string;
  /** The fact that names the topic. Absent for an interest that a request brought. */
  readonly fact?: Row;
}

export interface StatedInterest extends Interest {
  readonly fact: Row;
  /** The fact that ties the user to a weighted interest, or `fact` itself. */
  readonly statement: Row;
  /** The weighted interest's own node, if there is one. */
  readonly node: Node;
}

/** The IRIs of interests that were set through the API begin so. */
export const SET_INTEREST = 'urn:semrec:interest:';

export const contextKey = (context = ''): string => context.trim().toLowerCase();

/** Reads FOAF's interests, and Weighted Interests in both of that vocabulary's namespaces. */
export class Interests {
  readonly #words: Record<
    'plain' | 'against' | 'preference' | 'agent' | 'topic' | 'context' | 'value' | 'scale' | 'min' | 'max',
    Node[]
  >;
  readonly #weights: Node[][];
  readonly #stating: Node[];

  constructor(
    private readonly tables: Statements,
    private readonly aliases: Aliases,
    private readonly resources: Resources,
  ) {
    this.#words = {
      plain: tables.vocabulary(foaf('interest'), foaf('topic_interest')),
      against: tables.vocabulary(wi('not_interested_in')),
      preference: tables.vocabulary(wi('preference')),
      agent: tables.vocabulary(wi('agent')),
      topic: tables.vocabulary(wi('topic')),
      context: tables.vocabulary(wi('context'), wi('appear_time')),
      value: tables.vocabulary(wo('weight_value')),
      scale: tables.vocabulary(wo('scale')),
      min: tables.vocabulary(wo('min_weight')),
      max: tables.vocabulary(wo('max_weight')),
    };
    // The current weight comes before the one over all time.
    this.#weights = [tables.vocabulary(wo('weight'), wi('weight')), tables.vocabulary(wi('overall_weight'))];
    this.#stating = [...this.#words.plain, ...this.#words.against, ...this.#words.preference];
  }

  isAgent(predicate: Node): boolean {
    return this.#words.agent.includes(predicate);
  }

  statementsBy(user: Node): Row[] {
    const { facts } = this.tables;
    return this.aliases
      .names(user)
      .flatMap((name) => [...facts.from(name, this.#stating), ...facts.to(name, this.#words.agent)]);
  }

  /** The users whose weighted interests these nodes are part of: as the interest, its weight or its scale. */
  holdersOf(nodes: readonly Node[]): Node[] {
    const { facts } = this.tables;
    const parts = [...this.#weights.flat(), ...this.#words.scale];
    return [...reachable(nodes, (node) => facts.subjects(node, parts))].flatMap((node) => [
      ...facts.subjects(node, this.#words.preference),
      ...facts.objects(node, this.#words.agent),
    ]);
  }

  /** One interest for each topic and context, strongest first. */
  of(user: Node): StatedInterest[] {
    const { facts, terms } = this.tables;
    const rivals = new Map<string, StatedInterest[]>();
    for (const interest of this.allOf(user))
      addTo(rivals, `${interest.topic} ${contextKey(interest.context)}`, interest);
    const precedence = ({ node, fact }: StatedInterest) =>
      terms.term(node).startsWith(SET_INTEREST)
        ? 0
        : facts.isInferred(fact)
          ? 4
          : this.tables.documentOf(fact)
            ? 3
            : node
              ? 1
              : 2;
    return [...rivals.values()]
      .map(
        (group) =>
          group.sort(
            (a, b) => precedence(a) - precedence(b) || a.weight - b.weight || facts.compare(a.fact, b.fact),
          )[0],
      )
      .sort(
        (a, b) =>
          b.weight - a.weight ||
          terms.compare(a.topic, b.topic) ||
          facts.compare(a.fact, b.fact) ||
          (contextKey(a.context) < contextKey(b.context) ? -1 : 1),
      );
  }

  /** Every statement of an interest, those that another overrides included. */
  allOf(user: Node): StatedInterest[] {
    const { facts, terms } = this.tables;
    const stated: StatedInterest[] = [];
    const unscaled: StatedInterest[] = [];
    for (const statement of this.statementsBy(user)) {
      const predicate = facts.predicate.get(statement);
      const topicOf = (fact: Row) => this.aliases.representative(facts.object.get(fact));
      if (!this.isAgent(predicate) && !this.#words.preference.includes(predicate)) {
        const weight = this.#words.against.includes(predicate) ? -1 : 1;
        stated.push({ topic: topicOf(statement), weight, fact: statement, statement, node: NONE });
        continue;
      }
      const node = (this.isAgent(predicate) ? facts.subject : facts.object).get(statement);
      const { weight, isScaled } = this.#weightOf(node);
      const contexts = this.resources.values(node, this.#words.context).map((context) => this.resources.label(context));
      for (const fact of facts.from(node, this.#words.topic)) {
        for (const context of contexts.length > 0 ? contexts : [undefined]) {
          const list = isScaled || terms.term(node).startsWith(SET_INTEREST) ? stated : unscaled;
          list.push({ topic: topicOf(fact), weight, context, fact, statement, node });
        }
      }
    }
    // Weights of 3 and 7 with no scale still say which matters more.
    const largest = unscaled.reduce((most, { weight }) => Math.max(most, Math.abs(weight)), 1);
    return [...stated, ...unscaled.map((interest) => ({ ...interest, weight: interest.weight / largest }))];
  }

  #weightOf(interest: Node): { weight: number; isScaled: boolean } {
    const { terms } = this.tables;
    const first = (node: Node, predicates: Node[]): Node => this.resources.values(node, predicates).at(0) ?? NONE;
    const number = (node: Node) => numberOf(terms.term(node));
    for (const predicates of this.#weights) {
      const holder = first(interest, predicates);
      const value = number(isLiteral(terms.term(holder)) ? holder : first(holder, this.#words.value));
      if (value === undefined) continue;
      const scale = first(holder, this.#words.scale) || first(interest, this.#words.scale);
      const [min = 0, max] = [number(first(scale, this.#words.min)), number(first(scale, this.#words.max))];
      if (max === undefined || max <= min) return { weight: value, isScaled: false };
      const weight = min >= 0 ? Math.max(0, (value - min) / (max - min)) : value / Math.max(-min, max);
      return { weight: Math.max(-1, Math.min(1, weight)), isScaled: true };
    }
    return { weight: 1, isScaled: true };
  }
}
