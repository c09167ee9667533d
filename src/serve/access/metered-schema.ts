import { defaultFieldResolver, type GraphQLFieldResolver, type GraphQLSchema, isObjectType } from 'graphql';
import { SemrecError } from '../../common/errors.js';
import { charge, runningMeter, type Meter } from '../../common/scheduling/metering.js';

type Resolve = GraphQLFieldResolver<unknown, unknown, object>;

/** What GraphQL itself spends on each of these, in steps. */
const STEPS = { field: 200, entry: 100, argument: 100, error: 50_000 };
/** About how many characters of an answer each takes, beside its text. */
const CHARACTERS = { field: 20, entry: 4, error: 4000 };
const MAX_ANSWER_MEGABYTES = 4;

function grow(meter: Meter, characters: number): void {
  if ((meter.characters += characters) > MAX_ANSWER_MEGABYTES * 2 ** 20)
    meter.stop(new SemrecError('LIMIT_EXCEEDED', `An answer can be at most ${MAX_ANSWER_MEGABYTES} MB.`));
}

const lengthOf = (value: unknown) => (typeof value === 'string' ? value.length : 0);

const valueCount = (value: unknown): number =>
  typeof value === 'object' && value !== null
    ? Object.values(value).reduce<number>((count, part) => count + valueCount(part), 1)
    : 1;

/** It ends with the turn, so that the rest of a long list does not fail entry by entry. */
function* entriesOf(meter: Meter, list: readonly unknown[]): Generator {
  for (const entry of list) {
    charge(STEPS.entry);
    grow(meter, CHARACTERS.entry + lengthOf(entry));
    yield entry;
  }
}

const metered =
  (resolve: Resolve, hasArguments: boolean): Resolve =>
  (root, args, context, info) => {
    const meter = runningMeter();
    if (!meter) return resolve(root, args, context, info);
    // The answer is thrown away, and an error for each field that is left would take long to make.
    if (meter.isStopped) return null;
    try {
      charge(STEPS.field + (hasArguments ? STEPS.argument * valueCount(args) : 0));
      const value = resolve(root, args, context, info);
      grow(meter, CHARACTERS.field + lengthOf(value));
      return Array.isArray(value) ? entriesOf(meter, value) : value;
    } catch (error) {
      charge(STEPS.error);
      grow(meter, CHARACTERS.error);
      throw error;
    }
  };

/** Charges each field, list entry and text to the meter that is running. */
export function metering(schema: GraphQLSchema): GraphQLSchema {
  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || type.name.startsWith('__')) continue;
    for (const field of Object.values(type.getFields()))
      field.resolve = metered(field.resolve ?? defaultFieldResolver, field.args.length > 0);
  }
  return schema;
}
