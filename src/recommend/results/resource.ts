import { topK } from '../../common/collections.js';
import { at } from '../../common/errors.js';
import { Matcher } from '../../knowledge/constraints/matcher.js';
import { checkConstraints, type Constraint } from '../../knowledge/definitions/constraint.js';
import { checkCount } from '../../knowledge/definitions/limits.js';
import { readableName } from '../../knowledge/index/identity/resources.js';
import { EVERYTHING, showsRow, type Scope } from '../../knowledge/index/privacy/scope.js';
import { UserScope } from '../../knowledge/index/privacy/user-scope.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import { BitSet } from '../../knowledge/index/tables/bit-set.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { isLiteral, numberOf, textOf, valueOf, type Term, type Value } from '../../knowledge/rdf/term.js';
import { stepOf, type Origin, type Provenance, type Step } from '../paths/path.js';
import { showsStep } from '../reasons/redaction.js';
import { currencyOf, imageOf, openFactsOf, priceOf, tellingFactsOf, urlOf } from './card.js';

const MAX_PROPERTIES = 200;

/** Anything in the graph, as callers see it. */
export class Resource {
  constructor(
    readonly graph: UserItemGraph,
    readonly node: Node,
    readonly scope = EVERYTHING,
    /** Where the node is NONE: the group of people or the phrase that a path passes through. */
    private readonly ownTerm?: Term,
  ) {}

  get #term(): Term {
    return this.ownTerm ?? this.graph.terms.term(this.node);
  }

  /** The same thing, with only the facts that are open to this scope. Undefined where it is closed itself. */
  within(scope: Scope): this | undefined {
    // A plain value that was read within the scope is as open as its property.
    if (scope === this.scope) return scope.sees(this.node) || !this.iri ? this : undefined;
    const Kind = this.constructor as new (graph: UserItemGraph, node: Node, scope: Scope, ownTerm?: Term) => this;
    return scope.sees(this.node) ? new Kind(this.graph, this.node, scope, this.ownTerm) : undefined;
  }

  get id(): string {
    return this.graph.ids.idOfTerm(this.#term);
  }

  /** Undefined for a plain value. */
  get iri(): string | undefined {
    return isLiteral(this.#term) ? undefined : this.#term;
  }

  /** A plain value as it is, and anything else as its id. */
  get value(): Value {
    return this.iri ? this.id : valueOf(this.#term);
  }

  get item(): Item | undefined {
    return this.graph.inCatalogue(this.node) ? new Item(this.graph, this.node, this.scope) : undefined;
  }

  label(language?: string): string {
    return this.ownTerm ? readableName(this.ownTerm) : this.graph.resources.label(this.node, language);
  }

  text(property: string, language?: string): string | undefined {
    const best = this.graph.resources.bestValue(this.node, this.#predicates(property), language);
    const value = best !== undefined && this.#shows(best) ? best : this.#values(property).at(0);
    return value === undefined ? undefined : textOf(this.graph.terms.term(value));
  }

  number(property: string): number | undefined {
    return this.#values(property)
      .map((value) => numberOf(this.graph.terms.term(value)))
      .find((number) => number !== undefined);
  }

  resources(property: string): Resource[] {
    const { graph } = this;
    const representatives = this.#values(property).map((value) => {
      // The target of a sameAs link is shown as it is, or it would be this very thing.
      return graph.aliases.names(this.node).includes(value) ? value : graph.aliases.representative(value);
    });
    return Array.from(new Set(representatives), (node) => new Resource(graph, node, this.scope));
  }

  values(property: string): Value[] {
    return this.resources(property).map(({ value }) => value);
  }

  properties(ids: readonly string[]): { property: string; values: Resource[]; isInferred: boolean }[] {
    checkCount('the length of ids', ids.length, MAX_PROPERTIES);
    return ids.map((property) => ({
      property,
      values: this.resources(property),
      isInferred: this.facts(property).some(({ origin }) => origin === 'INFERRED'),
    }));
  }

  /** The values of one property, each with where it comes from. */
  facts(property: string): PathStep[] {
    const { graph } = this;
    const predicates = this.#predicates(property);
    const rows = graph.resources
      .factsFrom(this.node)
      .filter((row) => predicates.includes(graph.facts.predicate.get(row)));
    if (rows.length === 0) graph.properties.checkRead(property, this.scope);
    return pathSteps(
      graph,
      rows.sort(graph.facts.compare).map((row) => stepOf(graph, row)),
      this.scope,
    );
  }

  #shows(value: Node): boolean {
    return isLiteral(this.graph.terms.term(value)) || this.scope.sees(value);
  }

  #values(property: string): Node[] {
    const values = this.graph.resources.values(this.node, this.#predicates(property));
    if (values.length === 0) this.graph.properties.checkRead(property, this.scope);
    return values.filter((value) => this.#shows(value));
  }

  #predicates(property: string): Node[] {
    return this.graph.properties.nodesOf(property).filter((predicate) => this.scope.reads(this.node, predicate));
  }
}

export class PathStep {
  readonly from: Resource;
  readonly predicate: Resource;
  readonly to: Resource;
  readonly inverse: boolean;
  readonly origin: Origin;

  constructor(
    private readonly graph: UserItemGraph,
    private readonly step: Step,
    private readonly scope: Scope,
    /** For a step of a scored path, which is closed or open with that path. */
    private readonly isWithheld?: (step: Step) => boolean,
  ) {
    this.from = new Resource(graph, step.from, scope, step.from ? undefined : step.ownEnd);
    this.predicate = new Resource(graph, step.predicate, scope);
    this.to = new Resource(graph, step.to, scope, step.to ? undefined : step.ownEnd);
    ({ inverse: this.inverse, origin: this.origin } = step);
  }

  within(scope: Scope): PathStep | undefined {
    if (!showsStep(this.graph, scope, this.step)) return undefined;
    return scope === this.scope ? this : new PathStep(this.graph, this.step, scope, this.isWithheld);
  }

  /** Whether only the admin gets it. */
  get isClosed(): boolean {
    const { graph, step, scope, isWithheld } = this;
    const subject = step.inverse ? step.to : step.from;
    const reader = () => new UserScope(graph, graph.privacy.isUser(subject) ? subject : NONE);
    return scope === EVERYTHING && (isWithheld?.(step) ?? !showsStep(graph, reader(), step));
  }

  get source(): string | undefined {
    return sourceWithin(this.graph, this.scope, this.step);
  }

  get premises(): PathStep[] {
    const { graph, step, scope } = this;
    return pathSteps(graph, step.premises?.map((fact) => stepOf(graph, fact)) ?? [], scope);
  }
}

/** The name of a rule may tell of its premises. */
export const sourceWithin = (
  graph: Statements,
  scope: Scope,
  { source, premises = [] }: Provenance,
): string | undefined => (premises.every((fact) => showsRow(graph, scope, fact)) ? source : undefined);

/** Those that are open to the scope. */
export const pathSteps = (
  graph: UserItemGraph,
  steps: readonly Step[],
  scope: Scope,
  isWithheld?: (step: Step) => boolean,
): PathStep[] =>
  steps.filter((step) => showsStep(graph, scope, step)).map((step) => new PathStep(graph, step, scope, isWithheld));

/** A resource that can be recommended, or a variant of one. */
export class Item extends Resource {
  override get id(): string {
    return this.graph.ids.idOf(this.node, 'item');
  }

  get image(): string | undefined {
    return imageOf(this);
  }

  get url(): string | undefined {
    return urlOf(this);
  }

  get price(): number | undefined {
    return priceOf(this);
  }

  get currency(): string | undefined {
    return currencyOf(this);
  }

  /** All that is known of it, by property. */
  allFacts(first: number): PathStep[] {
    return this.#stepsOf(openFactsOf(this).sort(this.graph.facts.compare)).slice(0, checkCount('first', first));
  }

  /** What a person would mention first, with one value for each property. */
  keyFacts(first: number): PathStep[] {
    const seen = new Set<Node>();
    return this.#stepsOf(tellingFactsOf(this))
      .filter(({ predicate }) => !seen.has(predicate.node) && seen.add(predicate.node))
      .slice(0, checkCount('first', first));
  }

  #stepsOf(rows: readonly Row[]): PathStep[] {
    return pathSteps(
      this.graph,
      rows.map((row) => stepOf(this.graph, row)),
      this.scope,
    );
  }

  get product(): Item | undefined {
    const { graph, node, scope } = this;
    return graph.variants.all.has(node) ? new Item(graph, graph.variants.productOf(node), scope) : undefined;
  }

  /** Those that can be had, by IRI. */
  variants(first: number, where: Constraint = {}): Item[] {
    const { graph, node, scope } = this;
    checkConstraints([where]);
    const offered = new BitSet(graph.variants.of(node).filter((variant) => !graph.withdrawn.has(variant)));
    const met = at('where', () => new Matcher(graph, true, scope).offersMeeting(where, offered)).array();
    return topK(met, checkCount('first', first), graph.terms.compare).map((one) => new Item(graph, one, scope));
  }
}
