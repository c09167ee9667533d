import { memo, sum } from '../../common/collections.js';
import { isFeedback } from '../definitions/feedback.js';
import { NONE, type Node } from '../index/tables/dictionary.js';
import { plainIdOf } from '../rdf/ids.js';
import { isBlank, isLiteral, type Term } from '../rdf/term.js';
import { owl, rdf, semrec } from '../rdf/vocabulary.js';
import { holds, valueBy } from './built-ins.js';
import type { Argument, Call } from './call.js';
import { Constants, termFor, type Constant } from './constants.js';
import type { Atom, Rule } from './rule.js';
import type { Fact, Pattern, World } from './world.js';

export type Bindings = ReadonlyMap<string, Node>;
export type Statement = Omit<Fact, 'origin'>;

export interface Solution {
  readonly bindings: Bindings;
  /** By atom of the body. */
  readonly premises: readonly Fact[];
}

/** Told of each fact that is tried, and of each value that is computed, so that it can call a halt. */
export interface Watchdog {
  tried(rule: Rule, count: number): void;
  computed(rule: Rule, value: Term): void;
}

const NO_BINDINGS: Bindings = new Map();
const PARTS = ['subject', 'predicate', 'object'] as const;

/** Finds the ways in which a rule's body holds. The admin's rules see a thing with the facts of the names it is `owl:sameAs`. */
export class Solver {
  readonly constants: Constants;
  readonly #sameAs: Node;
  readonly #type: Node;
  readonly #user: Node;

  constructor(
    readonly world: World,
    private readonly watchdog?: Watchdog,
  ) {
    this.constants = new Constants(world);
    [this.#sameAs, this.#type, this.#user] = [owl('sameAs'), rdf('type'), semrec('User')].map((term) =>
      world.terms.intern(term),
    );
  }

  /** As `Person(?u)` does. */
  asksForUser({ predicate, object }: Atom): boolean {
    return (
      'term' in predicate &&
      predicate.term === rdf('type') &&
      !('variable' in object) &&
      this.constants.fits(object, this.#user)
    );
  }

  /** Every solution that agrees with these bindings. */
  solve(rule: Rule, bindings = NO_BINDINGS): Generator<Solution> {
    return this.#extend(rule, bindings, [], rule.calls);
  }

  /** Every solution in which this fact takes part. */
  *solveWith(rule: Rule, fact: Fact): Generator<Solution> {
    for (const seen of rule.isStandard ? [fact] : this.#guises(fact)) {
      for (const [n, atom] of rule.body.entries()) {
        const bindings = this.#unified(atom, seen, NO_BINDINGS);
        if (bindings) yield* this.#extend(rule, bindings, Object.assign([], { [n]: seen }), rule.calls);
      }
    }
  }

  /** Every solution that concludes this. */
  *derive(rule: Rule, statement: Statement): Generator<Solution> {
    for (const atom of rule.head) {
      const bindings = new Map<string, Node>();
      for (const part of PARTS) {
        const arg = atom[part];
        if ('variable' in arg && !rule.calls.some(({ computes }) => computes === arg.variable))
          bindings.set(arg.variable, statement[part]);
      }
      const agrees = (known: Bindings) =>
        PARTS.every((part) => (this.#valueOf(atom[part], known, part) ?? statement[part]) === statement[part]);
      if (agrees(bindings))
        for (const solution of this.solve(rule, bindings)) if (agrees(solution.bindings)) yield solution;
    }
  }

  /** Those that RDF can state. */
  conclusionsOf({ head }: Rule, { bindings }: Solution): Statement[] {
    const { terms } = this.world;
    return head.flatMap((atom) => {
      const [subject = NONE, predicate = NONE, object = NONE] = PARTS.map((part) =>
        this.#valueOf(atom[part], bindings, part),
      );
      const property = terms.term(predicate);
      const isStatable =
        !isLiteral(terms.term(subject)) &&
        !isLiteral(property) &&
        !isBlank(property) &&
        !isFeedback({ predicate: property });
      return isStatable && predicate !== this.#sameAs ? { subject, predicate, object } : [];
    });
  }

  #valueOf(arg: Argument, bindings: Bindings, part: (typeof PARTS)[number]): Node | undefined {
    return 'variable' in arg
      ? bindings.get(arg.variable)
      : this.world.terms.intern(termFor(arg, part === 'predicate' ? 'property' : 'resource'));
  }

  *#extend(rule: Rule, known: Bindings, premises: readonly Fact[], calls: Rule['calls']): Generator<Solution> {
    const called = this.#called(rule, known, calls);
    if (!called) return;
    const { bindings, waiting } = called;
    let next: { n: number; size: number; cost: number } | undefined;
    for (const [n, atom] of rule.body.entries()) {
      if (n in premises) continue;
      const size = sum(this.#patterns(rule, atom, bindings).map((pattern) => this.world.estimate(...pattern)));
      // Users without a class cannot be listed, so another atom should find them first.
      const cost = this.asksForUser(atom) && !this.#valueOf(atom.subject, bindings, 'subject') ? Infinity : size;
      if (!next || cost < next.cost) next = { n, size, cost };
    }
    if (!next) return void (yield { bindings, premises });

    const atom = rule.body[next.n];
    this.watchdog?.tried(rule, next.size);
    for (const fact of this.#candidates(rule, atom, bindings)) {
      const extended = this.#unified(atom, fact, bindings);
      if (extended) yield* this.#extend(rule, extended, Object.assign(premises.slice(), { [next.n]: fact }), waiting);
    }
  }

  /** Runs the calls that have their inputs. Undefined where one fails. */
  #called(
    rule: Rule,
    known: Bindings,
    calls: Rule['calls'],
  ): { bindings: Bindings; waiting: Rule['calls'] } | undefined {
    const { terms } = this.world;
    let bindings = known;
    const waiting: Rule['calls'][number][] = [];
    for (const call of calls) {
      const { builtIn, args, computes } = call;
      const given = computes ? args.slice(1) : args;
      const inputs = given.map((arg) => this.#valueOf(arg, bindings, 'object'));
      if (!inputs.every((input) => input !== undefined)) waiting.push(call);
      else if (!computes) {
        if (!this.#holds(call, inputs)) return undefined;
      } else {
        const value = valueBy(
          builtIn,
          inputs.map((input) => terms.term(input)),
        );
        if (value === undefined) return undefined;
        this.watchdog?.computed(rule, value);
        bindings = new Map(bindings).set(computes, terms.intern(value));
      }
    }
    return { bindings, waiting };
  }

  #holds({ builtIn, args }: Call, inputs: readonly Node[]): boolean {
    const named = args.findIndex((arg) => 'name' in arg);
    if (named < 0 || (builtIn !== 'equal' && builtIn !== 'notEqual'))
      return holds(
        builtIn,
        inputs.map((input) => this.world.terms.term(input)),
      );
    return this.constants.fits(args[named] as Constant, inputs[1 - named]) === (builtIn === 'equal');
  }

  #patterns(rule: Rule, atom: Atom, bindings: Bindings): Pattern[] {
    const nodeFor = (arg: Argument) => ('variable' in arg ? bindings.get(arg.variable) : this.constants.soleNode(arg));
    const subject = nodeFor(atom.subject);
    const object = nodeFor(atom.object);
    const predicates =
      'variable' in atom.predicate ? [nodeFor(atom.predicate)] : this.constants.predicates(atom.predicate);
    const names =
      subject === undefined || rule.isStandard
        ? [subject]
        : [subject, ...this.#links(subject, undefined).map((link) => link.object)];
    return names.flatMap((name) => predicates.map((predicate): Pattern => [name, predicate, object]));
  }

  #candidates(rule: Rule, atom: Atom, bindings: Bindings): Fact[] {
    const facts = this.#patterns(rule, atom, bindings).flatMap((pattern) => this.world.match(...pattern));
    if (rule.isStandard) return facts;
    return [...facts.flatMap((fact) => this.#underEachName(fact)), ...this.#evidentUser(atom, bindings)];
  }

  /** A customer of an orders file has no facts, but their id says what they are. */
  #evidentUser(atom: Atom, bindings: Bindings): Fact[] {
    const subject = this.asksForUser(atom) && this.#valueOf(atom.subject, bindings, 'subject');
    if (!subject || plainIdOf(this.world.terms.term(subject))?.space !== 'user') return [];
    const isStated = this.world
      .match(subject, this.#type)
      .some(({ object }) => this.constants.fits(atom.object as Constant, object));
    return isStated ? [] : [{ subject, predicate: this.#type, object: this.#user, origin: 'local' }];
  }

  #links(from: Node | undefined, to: Node | undefined): Fact[] {
    return this.world.match(from, this.#sameAs, to).filter(({ origin }) => origin === 'local');
  }

  #underEachName(fact: Fact): Fact[] {
    return [fact, ...this.#links(undefined, fact.subject).map(({ subject }) => ({ ...fact, subject }))];
  }

  /** All that a fact lets rules see. */
  #guises(fact: Fact): Fact[] {
    const lent = fact.predicate === this.#sameAs && fact.origin === 'local' ? this.world.match(fact.object) : [];
    return [...this.#underEachName(fact), ...lent.map((other) => ({ ...other, subject: fact.subject }))];
  }

  #unified(atom: Atom, fact: Fact, known: Bindings): Bindings | undefined {
    if (atom.isAxiom && fact.origin !== 'local') return undefined;
    if (!('variable' in atom.predicate) && !this.constants.fits(atom.predicate, fact.predicate)) return undefined;
    const bindings = new Map(known);
    for (const part of PARTS) {
      const arg = atom[part];
      if (
        !('variable' in arg
          ? memo(bindings, arg.variable, () => fact[part]) === fact[part]
          : this.constants.fits(arg, fact[part]))
      )
        return undefined;
    }
    return bindings;
  }
}
