import {
  execute,
  getNamedType,
  getOperationAST,
  getVariableValues,
  Kind,
  locatedError,
  type ExecutionArgs,
  type ExecutionResult,
} from 'graphql';
import { collectFields } from 'graphql/execution/collectFields.js';
import { badInput, SemrecError } from '../../common/errors.js';
import type { Command } from '../../knowledge/definitions/command.js';
import { isUntrusted } from '../access/caller.js';
import type { Context } from '../access/request-context.js';

/** Beside those that give a `WriteResult`. Any other field does work that cannot be taken back, or takes long. */
const REVERSIBLE = ['updateSettings', 'setDomain', 'setScenario', 'dropDocuments', 'newVisitor'];

/** Writes that go together are worked out in one stretch, while other requests wait. */
const STRANGERS_KILOBYTES = 64;

/** The fields that will run, after fragments and directives. None where graphql-js is about to refuse the request. */
function fieldsOf({ schema, document, operationName, variableValues }: ExecutionArgs): string[] {
  const operation = getOperationAST(document, operationName);
  const type = schema.getMutationType();
  const { coerced } = getVariableValues(schema, operation?.variableDefinitions ?? [], variableValues ?? {});
  if (!operation || !type || !coerced) return [];
  const fragments = document.definitions.filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION);
  const byName = Object.fromEntries(fragments.map((fragment) => [fragment.name.value, fragment]));
  const fields = collectFields(schema, byName, coerced, type, operation.selectionSet);
  return Array.from(fields.values(), ([{ name }]) => name.value).filter((name) => name !== '__typename');
}

function sizeLimit(): (command: Command) => void {
  let size = 0;
  return (command) => {
    size += JSON.stringify(command).length;
    if (size > 1024 * STRANGERS_KILOBYTES)
      throw new SemrecError(
        'LIMIT_EXCEEDED',
        `A mutation with several fields can write at most ${STRANGERS_KILOBYTES} kB. Send them one at a time.`,
      );
  };
}

/** Runs the fields of a mutation. Where there are several, all take effect or none does. */
export async function executeMutation(args: ExecutionArgs): Promise<ExecutionResult> {
  const { selectionSet } = getOperationAST(args.document, args.operationName) ?? {};
  const isSingle = selectionSet?.selections.length === 1 && selectionSet.selections[0].kind === Kind.FIELD;
  const names = isSingle ? [] : fieldsOf(args);
  if (names.length < 2) return execute(args);

  const context = args.contextValue as Context;
  const fields = args.schema.getMutationType()?.getFields();
  const lone = names.find(
    (name) => !REVERSIBLE.includes(name) && getNamedType(fields?.[name].type)?.name !== 'WriteResult',
  );
  let errors: ExecutionResult['errors'];
  try {
    if (lone) throw badInput(`${lone} cannot be taken back, so it must be the only field of its mutation.`);
    return await context.engine.together(
      async (engine) => {
        const result = await execute({ ...args, contextValue: { ...context, engine } });
        errors = result.errors;
        if (errors) throw errors[0];
        return result;
      },
      isUntrusted(context.caller) ? sizeLimit() : undefined,
    );
  } catch (error) {
    if (errors) return { data: null, errors };
    return { data: null, errors: [locatedError(error, undefined)] };
  }
}
