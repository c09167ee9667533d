import { quoted, SemrecError } from '../../common/errors.js';
import type { Term } from '../rdf/term.js';
import type { Rule } from './rule.js';
import { Solver, type Solution, type Statement, type Watchdog } from './solver.js';
import type { Fact, World } from './world.js';

/** For one change. */
export interface InferenceLimits {
  readonly conclusions: number;
  /** Facts tried while matching. */
  readonly tries: number;
  /** How often a computed value may be computed from again. */
  readonly generations: number;
  readonly textLength: number;
}

function runaway({ name }: Rule, what: string): SemrecError {
  return new SemrecError('LIMIT_EXCEEDED', `The rule ${quoted(name)} runs away: ${what}. Nothing was changed.`);
}

/** The rule that crosses a limit need not be the one that used it up. */
class Spending {
  readonly #byRule = new Map<Rule, number>();
  #total = 0;

  add(rule: Rule, amount: number): number {
    this.#byRule.set(rule, (this.#byRule.get(rule) ?? 0) + amount);
    return (this.#total += amount);
  }

  get biggestSpender(): Rule {
    return [...this.#byRule].reduce((most, entry) => (entry[1] > most[1] ? entry : most))[0];
  }
}

/** Brings the conclusions of a world up to date, by deleting and deriving again (Gupta, Mumick and Subrahmanian 1993). */
export class Inference implements Watchdog {
  readonly #before: Solver;
  readonly #after: Solver;
  readonly #tries = new Spending();
  readonly #conclusions = new Spending();

  /** `after` has had the stated change made to it. */
  constructor(
    before: World,
    private readonly after: World,
    private readonly limits?: InferenceLimits,
  ) {
    this.#before = new Solver(before);
    this.#after = new Solver(after, this);
  }

  tried(rule: Rule, count: number): void {
    if (this.limits && this.#tries.add(rule, count + 1) > this.limits.tries)
      throw runaway(
        this.#tries.biggestSpender,
        `it tries over ${this.limits.tries.toLocaleString('en')} combinations of facts`,
      );
  }

  computed(rule: Rule, value: Term): void {
    if (this.limits && value.length > this.limits.textLength)
      throw runaway(rule, `it makes a text of over ${this.limits.textLength.toLocaleString('en')} characters`);
  }

  run(rules: { before: readonly Rule[]; after: readonly Rule[] }, gone: readonly Fact[], come: readonly Fact[]): void {
    const lacking = (some: readonly Rule[], others: readonly Rule[]) => {
      const keys = new Set(others.map(({ key }) => key));
      return some.filter(({ key }) => !keys.has(key));
    };
    const dropped = lacking(rules.before, rules.after);
    const fresh = lacking(rules.after, rules.before);
    const doubted = this.#retract(rules.before, dropped, gone);
    for (const fact of come) this.#withdraw(fact);

    const hasSupport = (fact: Statement) => rules.after.some((rule) => !this.#after.derive(rule, fact).next().done);
    const news = doubted.flatMap((fact) => (!this.after.has(fact) && hasSupport(fact) ? this.after.infer(fact) : []));
    for (const rule of fresh) this.#conclude(rule, this.#after.solve(rule), news);
    // A new rule has just met every stated fact.
    const standing = lacking(rules.after, fresh);
    for (const fact of come) for (const rule of standing) this.#conclude(rule, this.#after.solveWith(rule, fact), news);
    this.#close(rules.after, news);
  }

  /** Takes out all that rested on what is gone, whether or not something else supports it. Returns that, and what is gone. */
  #retract(rules: readonly Rule[], dropped: readonly Rule[], gone: readonly Fact[]): Fact[] {
    const doubted = [...gone];
    const doubt = (rule: Rule, solutions: Iterable<Solution>) => {
      for (const solution of solutions) {
        for (const conclusion of this.#before.conclusionsOf(rule, solution))
          doubted.push(...this.#withdraw(conclusion));
      }
    };
    for (const rule of dropped) doubt(rule, this.#before.solve(rule));
    for (const fact of doubted) for (const rule of rules) doubt(rule, this.#before.solveWith(rule, fact));
    return doubted;
  }

  #withdraw(statement: Statement): Fact[] {
    const row = this.after.inferredRow(statement);
    return row === undefined ? [] : [this.after.remove(row)];
  }

  /** Follows new facts through the rules until nothing more comes. */
  #close(rules: readonly Rule[], start: readonly Fact[]): void {
    let generations = 0;
    for (let round = start; round.length > 0;) {
      const next: Fact[] = [];
      let computing: Rule | undefined;
      for (const rule of rules) {
        const known = next.length;
        for (const fact of round) this.#conclude(rule, this.#after.solveWith(rule, fact), next);
        if (next.length > known && rule.calls.some(({ computes }) => computes)) computing = rule;
      }
      if (computing && this.limits && ++generations > this.limits.generations)
        throw runaway(
          computing,
          `it still computes new values from its own conclusions after ${this.limits.generations} rounds`,
        );
      round = next;
    }
  }

  #conclude(rule: Rule, solutions: Iterable<Solution>, news: Fact[]): void {
    for (const solution of solutions) {
      for (const conclusion of this.#after.conclusionsOf(rule, solution)) {
        if (this.after.has(conclusion)) continue;
        news.push(this.after.infer(conclusion));
        if (this.limits && this.#conclusions.add(rule, 1) > this.limits.conclusions)
          throw runaway(
            this.#conclusions.biggestSpender,
            `it concludes over ${this.limits.conclusions.toLocaleString('en')} facts`,
          );
      }
    }
  }
}
