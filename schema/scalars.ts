import { GraphQLError, GraphQLScalarType, valueFromASTUntyped } from 'graphql';
import { GraphQLDateTime } from 'graphql-scalars';
import type { Value } from '../src/knowledge/rdf/term.js';

function asValue(value: unknown): Value {
  if (typeof value === 'string' || typeof value === 'boolean' || (typeof value === 'number' && Number.isFinite(value)))
    return value;
  throw new GraphQLError('A Value is a string, a finite number or a boolean.');
}

export const ValueScalar = new GraphQLScalarType({
  name: 'Value',
  description: 'A string, number or boolean. Dates are ISO 8601 strings, and resources are IDs.',
  serialize: asValue,
  parseValue: asValue,
  parseLiteral: (literal) => asValue(valueFromASTUntyped(literal)),
});

export const DateTimeScalar = new GraphQLScalarType({
  ...GraphQLDateTime.toConfig(),
  description: 'A moment in RFC 3339 form, with its zone: `2026-03-14T20:10:00Z`.',
});

export const JsonScalar = new GraphQLScalarType({ name: 'JSON', description: 'Any JSON value.' });
