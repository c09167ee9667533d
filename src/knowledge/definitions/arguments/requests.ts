import { badInput } from '../../../common/errors.js';
import { checkCount } from '../limits.js';
import { ARGUMENTS } from './arguments.js';
import type { ArgumentDeclaration, ArgumentGroup, ValueOf } from './declaration.js';

type Declared = typeof ARGUMENTS;
export type ArgumentName = keyof Declared;

type ArgumentsWith<Mark> = {
  readonly [Name in ArgumentName as Declared[Name] extends Mark ? Name : never]?: ValueOf<Declared[Name]['type']>;
};
export type ArgumentsOf<Group extends ArgumentGroup> = ArgumentsWith<{ group: Group }>;
export type ScenarioArguments = ArgumentsWith<{ scenario: string }>;

export const DECLARED_ARGUMENTS = Object.entries(ARGUMENTS) as [ArgumentName, ArgumentDeclaration][];

export const USUAL_FIRST = 10;

const DECLARATIONS = new Map<string, ArgumentDeclaration>(DECLARED_ARGUMENTS);

export function checkRequest(request: ArgumentsOf<ArgumentGroup>): void {
  for (const [name, value] of Object.entries(request)) {
    const { type, max } = DECLARATIONS.get(name) ?? {};
    if (max === undefined || value === undefined) continue;
    if (Array.isArray(value) || typeof value === 'string') checkCount(`the length of ${name}`, value.length, max);
    else if (type === 'Int') checkCount(name, Number(value), max);
    else if (!(Number(value) >= 0 && Number(value) <= max)) throw badInput(`${name} must be from 0 to ${max}`);
  }
}

/** Those of a request's arguments that a scenario could have given. */
export const savedIn = (request: ArgumentsOf<ArgumentGroup>): ScenarioArguments =>
  Object.fromEntries(DECLARED_ARGUMENTS.filter(([, { scenario }]) => scenario).map(([name]) => [name, request[name]]));

/** Lists are joined, and constraints must both hold. */
const added = (saved: unknown, own: unknown) => (Array.isArray(saved) ? saved.concat(own) : { all: [saved, own] });

export function withSavedArguments<R extends ScenarioArguments>(saved: ScenarioArguments, request: R): R {
  const merged = (Object.keys(saved) as (keyof ScenarioArguments)[]).map((name) => {
    const own = request[name];

    const isAdded = own !== undefined && saved[name] !== undefined && ARGUMENTS[name].scenario === 'adds';
    return [name, isAdded ? added(saved[name], own) : (own ?? saved[name])] as const;
  });
  return { ...request, ...Object.fromEntries(merged) };
}
