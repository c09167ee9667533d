import { assertObjectType, type GraphQLFieldResolver, type GraphQLSchema } from 'graphql';
import { getMetadataStorage } from 'type-graphql';

type Storage = ReturnType<typeof getMetadataStorage>;
type Definition = Storage['queries' | 'fieldResolvers'][number];
type Resolve = GraphQLFieldResolver<unknown, unknown, Record<string, unknown>>;

function pickerOf(parameter: Storage['params'][number]): Resolve {
  if (parameter.kind === 'root') return (root) => root;
  if (parameter.kind === 'args') return (_root, args) => args;
  if (parameter.kind === 'arg') return (_root, args) => args[parameter.name];
  if (parameter.kind === 'context') return (_root, _args, context) => context;
  throw new Error(`A resolver cannot take a parameter of the kind ${parameter.kind}`);
}

function directCall({ target, methodName }: Definition): Resolve {
  const instance = new (target as new () => Record<string, (...values: unknown[]) => unknown>)();
  const pickers = getMetadataStorage()
    .params.filter((parameter) => parameter.target === target && parameter.methodName === methodName)
    .sort((a, b) => a.index - b.index)
    .map(pickerOf);
  const method = instance[methodName].bind(instance);
  const [first, second] = pickers;
  // Labels and sentences take two, and spreading a list of them would cost more than their answers.
  if (pickers.length === 2)
    return (root, args, context, info) => method(first(root, args, context, info), second(root, args, context, info));
  return (root, args, context, info) => method(...pickers.map((pick) => pick(root, args, context, info)));
}

/**
 * Makes each field call its resolver's method directly. type-graphql's wrapper turns every field that has an argument
 * into a promise, and an explained page has hundreds. The library has no public way to do without it, so this file
 * alone reads its metadata, and test/library-insides.test.ts holds what we assume of that.
 */
export function callDirectly(schema: GraphQLSchema): void {
  const { queries, mutations, fieldResolvers, resolverClasses, objectTypes } = getMetadataStorage();
  const bind = (typeName: string | undefined, definition: Definition) => {
    assertObjectType(schema.getType(typeName ?? '')).getFields()[definition.schemaName].resolve =
      directCall(definition);
  };
  for (const query of queries) bind('Query', query);
  for (const mutation of mutations) bind('Mutation', mutation);
  for (const field of fieldResolvers) {
    const type = resolverClasses.find(({ target }) => target === field.target)?.getObjectType();
    bind(objectTypes.find(({ target }) => target === type)?.name, field);
  }
}

/** The names of the fields of Query that these resolvers answer. */
export const queriesOf = (resolvers: readonly unknown[]): Set<string> =>
  new Set(
    getMetadataStorage().queries.flatMap(({ target, schemaName }) => (resolvers.includes(target) ? schemaName : [])),
  );
