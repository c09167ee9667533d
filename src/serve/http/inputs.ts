import { assertObjectType, coerceInputValue, getNamedType, isObjectType, type GraphQLField } from 'graphql';
import { buildSchema } from '../../../resolvers/build-schema.js';
import { badInput } from '../../common/errors.js';
import { given } from '../../common/given.js';
import { SETTING_DECLARATIONS } from '../../knowledge/definitions/settings/settings.js';
import type { RankingRequest } from '../../recommend/queries/request.js';

// For commands, which take what they know of the API from its schema.

/** Reads JSON as GraphQL reads the arguments of `recommendations`, for sending them by another way. */
export function argumentsFrom(json: Record<string, unknown>): RankingRequest {
  const { args } = assertObjectType(buildSchema().getQueryType()).getFields().recommendations;
  const entries = args
    .filter(({ name }) => json[name] !== undefined)
    .map(({ name, type }) => [
      name,
      coerceInputValue(json[name], type, (path, _, { message }) => {
        throw badInput(`${[name, ...path].join('.')}: ${message}`);
      }),
    ]);
  return given(Object.fromEntries(entries) as RankingRequest);
}

function selectionOf({ name, type }: GraphQLField<unknown, unknown>): string {
  const named = getNamedType(type);
  return isObjectType(named) ? `${name} { ${Object.values(named.getFields()).map(selectionOf).join(' ')} }` : name;
}

/** Every setting that can be changed, with all of its fields. */
export function settingsSelection(): string {
  const fields = assertObjectType(buildSchema().getType('Settings')).getFields();
  return SETTING_DECLARATIONS.map(([name]) => selectionOf(fields[name])).join(' ');
}
