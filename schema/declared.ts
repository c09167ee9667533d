import { Field, Float, ID, Int } from 'type-graphql';
import { isList, typeNameOf } from '../src/knowledge/definitions/arguments/declaration.js';

// Turns the declarations in src/knowledge/definitions into GraphQL fields.

export const SCALARS = { Int, Float, Boolean, String, ID };

export interface DeclaredField<Name extends string> {
  readonly name: string;
  readonly type: Name | `[${Name}]` | `[[${Name}]]`;
  readonly description: string;
  readonly isRequired?: boolean;
  readonly default?: unknown;
}

/** A class decorator that adds these fields. */
export const withFields =
  <Name extends string>(types: Record<Name, object>, fields: readonly DeclaredField<NoInfer<Name>>[]): ClassDecorator =>
  (target) => {
    for (const { name, type, description, isRequired, default: defaultValue } of fields) {
      const named = types[typeNameOf(type)];
      const nullable = !isRequired && defaultValue === undefined;
      const typeOf = () => (type.startsWith('[[') ? [[named]] : isList(type) ? [named] : named);
      Field(typeOf, { description, nullable, defaultValue })(target.prototype as object, name);
    }
  };
