import {
  defaultFieldResolver,
  getNamedType,
  getNullableType,
  type GraphQLArgument,
  type GraphQLField,
  type GraphQLFieldResolver,
  type GraphQLInputField,
  type GraphQLInputObjectType,
  type GraphQLOutputType,
  type GraphQLSchema,
  isInputObjectType,
  isLeafType,
  isListType,
  isNonNullType,
  isObjectType,
} from 'graphql';
import { at, SemrecError } from '../../common/errors.js';
import { given } from '../../common/given.js';
import { AccessScope, actingFor } from './access-scope.js';
import { INPUTS, ownUser, PLAIN, type ArgumentRules } from './argument-rules.js';
import { forbidden, type Role } from './caller.js';
import type { ReadContext } from './request-context.js';
import { RULES, type Rule } from './rules.js';
import { SCREENS, type Screen } from './screens.js';

type Field = GraphQLField<unknown, ReadContext>;
type Resolve = GraphQLFieldResolver<unknown, ReadContext, object>;
type Pass = (value: unknown, scope: AccessScope) => unknown;

const CREDENTIALS: Record<Role, string> = {
  admin: 'the admin key',
  backend: 'the backend key',
  feed: 'the feed key',
  monitor: 'the metrics key',
  user: "a user's token",
  public: 'no token',
};

/** Each root field opens a scope for all that is below it, since a write may have come before it. */
const scopes = new WeakMap<ReadContext, AccessScope>();

/** A backend has the public's scope until a field names a user, and from there on theirs. */
function scopeOf(context: ReadContext, isRoot: boolean, namedUser: unknown): AccessScope {
  const { engine, caller } = context;
  const known = isRoot ? undefined : scopes.get(context);
  let scope = known ?? new AccessScope(engine.graph, caller);
  if (caller.role === 'backend' && typeof namedUser === 'string' && scope.caller.user === undefined)
    scope = new AccessScope(engine.graph, actingFor(engine.graph, namedUser));
  if (scope !== known) scopes.set(context, scope);
  return scope;
}

/** Applies the rule of each argument or input field, and then those of its parts. */
class Clearance {
  readonly #inputs = new Map<GraphQLInputObjectType, Pass | undefined>();

  /** Undefined where all are plain. A complaint is placed at the argument, as the engine places its own. */
  of(owner: string, inputs: readonly (GraphQLArgument | GraphQLInputField)[], rules?: ArgumentRules): Pass | undefined {
    const steps = inputs.flatMap(({ name, type }) => {
      const rule = rules?.[name];
      if (!rule) throw new Error(`${owner}.${name} has no rule in access/argument-rules.ts`);
      const named = getNamedType(type);
      const parts = isInputObjectType(named) ? this.#ofParts(named) : undefined;
      if (rule === PLAIN && !parts) return [];
      const pass: Pass = (value, scope) => {
        const cleared = rule(value as never, scope);
        return parts ? parts(cleared, scope) : cleared;
      };
      return { name, pass };
    });
    if (steps.length === 0) return undefined;
    const isField = owner.includes('.');
    return (values, scope) => {
      const cleared = { ...(values as Record<string, unknown>) };
      for (const { name, pass } of steps.filter((step) => cleared[step.name] !== undefined)) {
        const clear = () => pass(cleared[name], scope);
        cleared[name] = isField ? at(name, clear) : clear();
      }
      return cleared;
    };
  }

  #ofParts(type: GraphQLInputObjectType): Pass {
    // An input type may contain itself.
    if (!this.#inputs.has(type)) {
      this.#inputs.set(type, undefined);
      this.#inputs.set(type, this.of(type.name, Object.values(type.getFields()), INPUTS[type.name]));
    }
    const pass: Pass = (value, scope) =>
      Array.isArray(value) ? value.map((one) => pass(one, scope)) : (this.#inputs.get(type)?.(value, scope) ?? value);
    return pass;
  }
}

function screening(type: GraphQLOutputType, screen: Required<Pick<Screen, 'pass'>> & Screen, isEntry = false): Pass {
  const nullable = getNullableType(type);
  if (isListType(nullable)) {
    const pass = screening(nullable.ofType, screen, true);
    const keepsPlaces = !isNonNullType(nullable.ofType);
    return (results, scope) => {
      const passed = (results as unknown[] | undefined)?.map((one) => pass(one, scope));
      return keepsPlaces || passed?.every(Boolean) ? passed : passed?.filter(Boolean);
    };
  }
  return (result, scope) => {
    if (!result || result instanceof Error) return result;
    const passed = screen.pass(result as never, scope);
    if (passed || isEntry || !isNonNullType(type)) return passed;
    if (screen.standIn) return screen.standIn(scope);
    throw new SemrecError('NOT_FOUND', 'There is no such thing in the catalogue.');
  };
}

function screeningOf({ type }: Field): Pass | undefined {
  const named = getNamedType(type);
  if (isLeafType(named)) return undefined;
  const screen = SCREENS[named.name];
  if (!screen) throw new Error(`${named.name} has no screen in access/screens.ts`);
  const { pass } = screen;
  return pass && screening(type, { ...screen, pass });
}

/** Undefined for a field that is the same for all who come as far as its object. */
function guarded(type: string, field: Field, { roles, args, check }: Rule, clearance: Clearance): Resolve | undefined {
  const name = `${type}.${field.name}`;
  const resolve: Resolve = field.resolve ?? defaultFieldResolver;
  const isForUntrusted = roles.includes('user') || roles.includes('public');
  const clear = isForUntrusted ? clearance.of(name, field.args, args) : undefined;
  const screen = isForUntrusted ? screeningOf(field) : undefined;
  // The scope goes with a request for objects, so that they can be counted, paged and worded within it.
  const takesScope = type !== 'Mutation' && field.args.length > 0 && !isLeafType(getNamedType(field.type));
  const userArgument = field.args.find((one) => args?.[one.name] === ownUser)?.name;
  const isScoped = Boolean(clear ?? screen ?? check) || takesScope;
  const isRoot = type === 'Query' || type === 'Mutation';
  if (!isScoped && (['user', 'backend', 'public', 'feed'] as const).every((role) => roles.includes(role)))
    return undefined;

  return (root, sent, context, info) => {
    const { role } = context.caller;
    if (role !== 'admin' && !roles.includes(role))
      throw forbidden(`${name} needs ${[...roles, 'admin' as const].map((one) => CREDENTIALS[one]).join(' or ')}.`);
    if (role === 'admin' || role === 'feed' || !isScoped) return resolve(root, sent, context, info);
    const scope = scopeOf(context, isRoot, userArgument && (sent as Record<string, unknown>)[userArgument]);
    const cleared = (clear ? clear(given(sent), scope) : sent) as object;
    const answer = (checked: object) => resolve(root, takesScope ? { ...checked, scope } : checked, context, info);
    const result = check ? check(scope, cleared as never, answer as never) : answer(cleared);
    return screen ? screen(result, scope) : result;
  };
}

/**
 * The one place where access is enforced. The server does not start while a field lacks a rule, or one that a user or
 * the public may ask for has an argument without a rule or a result without a screen.
 */
export function guard(schema: GraphQLSchema): GraphQLSchema {
  const clearance = new Clearance();
  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || type.name.startsWith('__')) continue;
    for (const field of Object.values<Field>(type.getFields())) {
      const rule = type.name in RULES ? RULES[type.name]?.[field.name] : { roles: [] };
      if (!rule) throw new Error(`${type.name}.${field.name} has no rule in access/rules.ts`);
      field.resolve = guarded(type.name, field, rule, clearance) ?? field.resolve;
    }
  }
  return schema;
}
