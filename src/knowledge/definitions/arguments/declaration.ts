import type { Constraint, Preference } from '../constraint.js';
import type { FeedbackKind, InterestInput } from '../feedback.js';
import type { Strategy } from '../strategy.js';

interface NamedTypes {
  Int: number;
  Float: number;
  Boolean: boolean;
  String: string;
  ID: string;
  Strategy: Strategy;
  FeedbackKind: FeedbackKind;
  Constraint: Constraint;
  Preference: Preference;
  InterestInput: InterestInput;
}
export type ArgumentTypeName = keyof NamedTypes;
/** As GraphQL writes it, without the marks for what cannot be null. */
export type ArgumentType = ArgumentTypeName | `[${ArgumentTypeName}]`;
export type ValueOf<Type extends ArgumentType> = Type extends `[${infer Name extends ArgumentTypeName}]`
  ? readonly NamedTypes[Name][]
  : NamedTypes[Type & ArgumentTypeName];

/**
 * What a value could tell a user or the public of the stored data, which decides the access rule that clears it.
 * A `plain` one names nothing stored, or only what is screened on the way out.
 */
export type Exposure = 'plain' | 'user' | 'items' | 'grounds' | 'interests' | 'properties' | 'domain' | 'constraint';

/**
 * Which fields take an argument. Those of a `list` go everywhere, those of a `profile` everywhere but on an item's lists,
 * `user` everywhere but on a user's own list, and those of a `page` everywhere but on `explain`.
 */
export type ArgumentGroup = 'list' | 'profile' | 'user' | 'page';

export interface ArgumentDeclaration {
  readonly type: ArgumentType;
  readonly group: ArgumentGroup;
  readonly exposure: Exposure;
  readonly description: string;
  /** The most that a number, or the length of a list or a text, can be. */
  readonly max?: number;
  /** Only for an argument that no scenario can give: GraphQL would pass it as if the request had. */
  readonly default?: boolean;
  /** Where a scenario can save it: whether a request's own value `replaces` the saved one, or `adds` to it. */
  readonly scenario?: 'replaces' | 'adds';
}

export const isList = (type: string): boolean => type.startsWith('[');
export const typeNameOf = <Name extends string>(type: Name | `[${Name}]` | `[[${Name}]]`): Name =>
  type.replace(/[[\]]/g, '') as Name;
/** An argument's type, as the variable of a query declares it. */
export const graphqlTypeOf = ({ type }: ArgumentDeclaration): string => type.replace(']', '!]');
