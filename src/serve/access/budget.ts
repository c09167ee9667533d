import { defaultFieldResolver, type GraphQLFieldResolver, type GraphQLSchema, isObjectType } from 'graphql';
import { Deadline, type TimeLimits } from '../../common/scheduling/deadline.js';

const TIME_LIMITS: TimeLimits = { soft: 250, hard: 2000 };
const MAX_ANSWER_MEGABYTES = 4;
/** About how many characters of an answer each takes, beside its text. */
const CHARACTERS = { field: 20, entry: 4, error: 4000 };
const SHORT_LIST = 20;

const lengthOf = (value: unknown) => (typeof value === 'string' ? value.length : 0);

/** How long a query of a user or the public may run, and how large its answer may grow. */
export class Budget extends Deadline {
  #characters = 0;

  constructor() {
    super(TIME_LIMITS);
  }

  grow(characters: number): void {
    if ((this.#characters += characters) > MAX_ANSWER_MEGABYTES * 2 ** 20)
      this.refuse(`An answer can be at most ${MAX_ANSWER_MEGABYTES} MB.`);
  }

  /** A long list ends with a refusal, so that the rest of it does not fail entry by entry. */
  entriesOf(list: readonly unknown[]): Iterable<unknown> {
    for (const entry of list) this.grow(CHARACTERS.entry + lengthOf(entry));
    return list.length > SHORT_LIST ? this.#untilRefusal(list) : list;
  }

  *#untilRefusal(list: readonly unknown[]): Generator {
    for (const entry of list) {
      if (this.refusal) return;
      yield entry;
    }
  }
}

type Resolve = GraphQLFieldResolver<unknown, { budget?: Budget }, object>;

const budgeted =
  (resolve: Resolve, mayTakeLong: boolean): Resolve =>
  (root, args, context, info) => {
    const { budget } = context;
    if (!budget) return resolve(root, args, context, info);
    // The answer is thrown away, and an error for each field that is left would take long to make.
    if (budget.refusal) return null;
    try {
      if (mayTakeLong) budget.check();
      const value = resolve(root, args, context, info);
      budget.grow(CHARACTERS.field + lengthOf(value));
      return Array.isArray(value) ? budget.entriesOf(value) : value;
    } catch (error) {
      budget.grow(CHARACTERS.error);
      throw error;
    }
  };

/** Holds each field to the request's budget, where it has one. */
export function withBudget(schema: GraphQLSchema): GraphQLSchema {
  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || type.name.startsWith('__')) continue;
    for (const field of Object.values(type.getFields()))
      field.resolve = budgeted(field.resolve ?? defaultFieldResolver, field.args.length > 0);
  }
  return schema;
}
