import {
  assertObjectType,
  assertUnionType,
  type DocumentNode,
  extendSchema,
  type GraphQLSchema,
  parse,
  print,
  printSchema,
  visit,
} from 'graphql';
import { badInput } from '../src/common/errors.js';
import { CARD_FIELDS } from '../src/recommend/results/card.js';
import { Item } from '../src/recommend/results/resource.js';
import type { ReadContext } from '../src/serve/access/request-context.js';

// As the Apollo Federation subgraph specification has them.
const ADDITIONS = `
  scalar _Any
  union _Entity = Item | User
  type _Service { sdl: String! }
  extend type Query {
    _entities(representations: [_Any!]!): [_Entity]!
    _service: _Service!
  }`;

const DIRECTIVES = `
extend schema @link(url: "https://specs.apollo.dev/federation/v2.0", import: ["@key", "@shareable"])
extend type Item @key(fields: "id")
extend type User @key(fields: "id")
extend type PageInfo @shareable
`;

function entity({ engine }: ReadContext, { __typename: type, id }: { __typename?: unknown; id?: unknown }) {
  if ((type !== 'Item' && type !== 'User') || (typeof id !== 'string' && typeof id !== 'number'))
    return badInput('an entity is an Item or a User, with its id');
  return type === 'Item' ? engine.item(String(id)) : engine.user(String(id));
}

/** In a supergraph, the service of the catalogue has an item's picture and price, and ours would clash with them. */
const withoutCards = (document: DocumentNode) =>
  visit(document, {
    ObjectTypeDefinition: (type) =>
      type.name.value === 'Item'
        ? { ...type, fields: type.fields?.filter(({ name }) => !CARD_FIELDS.some((field) => field === name.value)) }
        : undefined,
  });

/** The same schema as an Apollo Federation 2 subgraph, with `Item` and `User` as entities. */
export function asSubgraph(plain: GraphQLSchema): GraphQLSchema {
  const schema = extendSchema(plain, parse(ADDITIONS));
  const sdl = print(withoutCards(parse(printSchema(plain)))) + DIRECTIVES;
  const { _entities, _service } = assertObjectType(schema.getQueryType()).getFields();
  _service.resolve = () => ({ sdl });
  _entities.resolve = (_root, { representations }: { representations: object[] }, context: ReadContext) =>
    representations.map((reference) => entity(context, reference));
  assertUnionType(schema.getType('_Entity')).resolveType = (thing) => (thing instanceof Item ? 'Item' : 'User');
  return schema;
}
